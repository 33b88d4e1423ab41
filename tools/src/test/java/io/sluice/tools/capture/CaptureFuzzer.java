package io.sluice.tools.capture;

import io.sluice.codec.capture.CaptureCopy;
import io.sluice.codec.capture.CaptureReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.agrona.concurrent.UnsafeBuffer;

/** Any bytes are read to their end or refused with an {@link IOException}, and what is copied reads the same. */
public final class CaptureFuzzer {
    /** Compression can make a small input endless, and streaming it is no fault. */
    private static final int MOST_FRAMES = 2_000;

    private static final Set<Integer> MAGIC = Set.of(0x0A0D0D0A, 0xA1B2C3D4, 0xD4C3B2A1, 0xA1B23C4D, 0x4D3CB2A1);

    private CaptureFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) throws IOException {
        ByteArrayOutputStream copied = new ByteArrayOutputStream();
        List<Integer> kept = new ArrayList<>();
        try (CaptureSource source = new CaptureSource("fuzz", new ByteArrayInputStream(data), data.length);
                CaptureCopy copy = source.copy(
                        new Bounded(copied),
                        List.of(CaptureCopy.Changes.values()).get(data.length % 3))) {
            for (int i = 0; i < MOST_FRAMES && copy.next(); i++) {
                CaptureReader reader = copy.reader();
                reader.comments();
                reader.direction();
                int length = reader.storedLength();
                if (data.length % 3 != 0 && i % 3 == 1 && length > 0 && reader.wireLength() < 60_000) {
                    copy.replace(reader.buffer(), reader.offset(), --length, reader.wireLength());
                }
                kept.add(hash(reader, length));
            }
        } catch (IOException | IllegalArgumentException refused) {
            if (refused instanceof IllegalArgumentException
                    && !refused.getMessage().contains("at most")) {
                throw refused;
            }
            return;
        }
        // ERF has no magic number, so a changed file may not be recognised.
        if (kept.size() < MOST_FRAMES
                && MAGIC.contains(ByteBuffer.wrap(copied.toByteArray()).getInt())) {
            check(copied.toByteArray(), kept);
        }
    }

    private static void check(byte[] copy, List<Integer> expected) throws IOException {
        List<Integer> read = new ArrayList<>();
        try (CaptureReader reader = CaptureReader.open(new ByteArrayInputStream(copy), "copy")) {
            while (reader.next()) {
                read.add(hash(reader, reader.storedLength()));
            }
        }
        if (!read.equals(expected)) {
            throw new AssertionError("the copy has other frames");
        }
    }

    private static int hash(CaptureReader reader, int length) {
        return new UnsafeBuffer(reader.buffer(), reader.offset(), length).hashCode();
    }

    private static final class Bounded extends OutputStream {
        private final ByteArrayOutputStream out;

        Bounded(ByteArrayOutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) {
            out.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (out.size() + length > 1 << 20) {
                throw new IOException("enough");
            }
            out.write(bytes, offset, length);
        }
    }
}
