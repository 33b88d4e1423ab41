package io.sluice.tools.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class DecompressedTest {
    private static final int BLOCK_BYTES = 128 << 10;

    @TempDir
    private Path folder;

    /** A named file's size is in the header; a stream's is not. The largest is longer than its window. */
    @ParameterizedTest
    @CsvSource({"100, ''", "5000, ''", "300000, ''", "300000, <", "3000000, ''", "3000000, <"})
    void zstdThatIsCutGivesEveryWholeBlock(int size, String redirect) throws IOException {
        byte[] plain = content(size);
        byte[] packed = zstd(plain, redirect);
        assertThat(open(packed).readAllBytes()).isEqualTo(plain);
        assertThat(untilCut(packed, 2)).as("cut in the checksum").isEqualTo(plain);
        assertThat(untilCut(packed, 5))
                .as("cut in the last block")
                .isEqualTo(Arrays.copyOf(plain, size / BLOCK_BYTES * BLOCK_BYTES));
    }

    @Test
    void skippableFramesAreSkippedAndChecksumsChecked() throws IOException {
        byte[] plain = content(1000);
        byte[] packed = zstd(plain, "");
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (byte[] part :
                new byte[][] {Samples.hex("502a4d18 04000000 01020304"), packed, Samples.hex("5e2a4d18 01000000 ff")}) {
            joined.write(part);
        }
        assertThat(open(joined.toByteArray()).readAllBytes()).isEqualTo(plain);
        assertThat(untilCut(joined.toByteArray(), 1)).isEqualTo(plain);
        packed[packed.length - 1] ^= 1;
        assertThatThrownBy(() -> open(packed).readAllBytes()).hasMessageContaining("cannot undo its zstd compression");
    }

    private static byte[] content(int size) {
        byte[] plain = new byte[size];
        Random random = new Random(size);
        for (int i = 0; i < size; i++) {
            plain[i] = (byte) random.nextInt(16);
        }
        return plain;
    }

    private byte[] zstd(byte[] plain, String redirect) throws IOException {
        Needs.programs("zstd");
        Path file = Files.write(folder.resolve("plain"), plain);
        Command.run("sh", "-c", "zstd -1 -c " + redirect + "\"$0\" >\"$0.zst\"", file.toString())
                .orFail();
        return Files.readAllBytes(folder.resolve("plain.zst"));
    }

    private static InputStream open(byte[] packed) throws IOException {
        return Decompressed.of(new ByteArrayInputStream(packed), "test");
    }

    private static byte[] untilCut(byte[] packed, int missing) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThatThrownBy(() ->
                        open(Arrays.copyOf(packed, packed.length - missing)).transferTo(out))
                .isInstanceOf(EOFException.class);
        return out.toByteArray();
    }
}
