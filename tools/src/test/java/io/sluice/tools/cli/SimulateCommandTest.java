package io.sluice.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.testkit.Command;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest {
    @TempDir
    Path folder;

    private void scenario() throws IOException {
        Files.writeString(
                folder.resolve("s.yaml"),
                "{topology: fat_tree, nic: {transport: uet}, jobs: {kind: permutation, size: 200KB}}");
    }

    @Test
    void outputIsTheSameInEveryProcessWithAnyThreads() throws IOException {
        scenario();
        String first = SluiceProcess.run(
                        folder,
                        "simulate",
                        "s.yaml",
                        "--json",
                        "--detail",
                        "--threads",
                        "1",
                        "--csv",
                        "out",
                        "--capture",
                        "host0=a.pcapng")
                .orFail();
        assertThat(SluiceProcess.run(folder, "simulate", "out/resolved.yaml", "--json", "--detail", "--threads", "3")
                        .orFail())
                .isEqualTo(first);
        assertThat(Files.readAllLines(folder.resolve("out/flows.csv"))).hasSize(17);
        assertThat(Files.readAllLines(folder.resolve("out/links.csv"))).hasSize(97);
        assertThat(Files.readAllLines(folder.resolve("out/timeline.csv")).getFirst())
                .startsWith("time_us,goodput_gbps,flow_host0>host");
        try (CaptureReader capture = CaptureReader.open(folder.resolve("a.pcapng"))) {
            assertThat(capture.next()).isTrue();
            assertThat(capture.wireLength()).isEqualTo(4198);
        }
    }

    @Test
    void aSignalKeepsPartialResults() throws Exception {
        scenario();
        try (Command command = SluiceProcess.start(
                folder,
                "simulate",
                "s.yaml",
                "--set",
                "jobs.0.size=100GB",
                "--csv",
                "out",
                "--capture",
                "host0=out/a.pcapng")) {
            // The capture's unfinished file grows only once the run is under way.
            while (command.process().isAlive()
                    && Stream.ofNullable(folder.resolve("out").toFile().listFiles())
                            .flatMap(Stream::of)
                            .allMatch(file -> file.length() < 10_000)) {
                Thread.sleep(20);
            }
            Command.Result result = command.terminate();
            assertThat(result.status()).isOne();
            assertThat(result.out()).contains("0 of 16 flows completed. The run was interrupted");
            assertThat(folder.resolve("out/flows.csv")).content().contains(",running,");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --shard 1/2                          | needs --results
            --shard 0/2 --results DIR/r          | counts from 1 to 2
            --threads 0                          | use 1 to 1024
            --seeds 0                            | --seeds: seeds: '0' is out of range
            --capture host0                      | write LINK=FILE
            --capture host0=DIR/s.yaml           | would overwrite it
            --capture host0=DIR/a --seeds 2      | needs a single run
            --capture host0=DIR/a --capture host1=DIR/a | two outputs
            --traffic DIR/missing.cm             | missing.cm: no such file
            """)
    void refuses(String options, String message) throws IOException {
        scenario();
        var err = new StringWriter();
        String[] args = Stream.of(("simulate DIR/s.yaml " + options).split(" ", -1))
                .map(word -> word.replace("DIR", folder.toString()))
                .toArray(String[]::new);
        assertThat(Sluice.run(new PrintWriter(Writer.nullWriter()), new PrintWriter(err, true), args))
                .isEqualTo(2);
        assertThat(err.toString()).contains(message);
    }
}
