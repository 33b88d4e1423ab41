package io.sluice.tools.capture;

import static io.sluice.tools.cli.CaptureTools.rewrite;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Command;
import io.sluice.tools.cli.CaptureTools;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writing a capture destroys nothing that the user did not name for it. */
final class OutputTest {
    @TempDir
    private Path folder;

    @Test
    void aFileOfTheInputJournalIsRefused() throws IOException {
        Path journal = folder.resolve("journal");
        Path file = Files.createDirectories(journal.resolve("segment-000001")).resolve("19700101F.cq4");
        try (InputStream golden =
                new GZIPInputStream(OutputTest.class.getResourceAsStream("/io/sluice/tools/trace/format-1.cq4.gz"))) {
            Files.copy(golden, file);
        }
        long size = Files.size(file);
        assertThat(rewrite("-i", journal, "-o", file).err()).startsWith("the output is the input");
        assertThat(file).hasSize(size);
        rewrite("-i", journal, "-o", journal.resolve("beside.pcapng")).orFail();
    }

    @Test
    void aLinkToNoFileYetStaysALink() throws IOException {
        Path input = Samples.save(folder.resolve("in.pcap"), Samples.frames());
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("out.pcap"));
        rewrite("-i", input, "-o", link).orFail();
        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("out.pcap")).hasSameBinaryContentAs(input);
    }

    @Test
    void standardOutputByNameIsAppendedTo() throws IOException {
        Path input = Samples.save(folder.resolve("in.pcap"), Samples.frames());
        Path log = Files.writeString(folder.resolve("log"), "kept");
        Command.run(CaptureTools.words(
                        "bash",
                        "-c",
                        "\"$@\" >>\"$0\"",
                        log,
                        SluiceProcess.words("rewrite"),
                        "-i",
                        input,
                        "-o/dev/stdout"))
                .orFail();
        assertThat(log).hasSize("kept".length() + Files.size(input));
    }
}
