package io.sluice.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.PcapWriter;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;

/** Wireshark's reading of a capture. */
public final class Tshark {
    private Tshark() {}

    /** For each frame, the first value of each of these fields that it has. */
    public static List<Map<String, String>> read(Path capture, List<String> fields) {
        Needs.programs("tshark");
        // One NIC sends RoCE from UDP port 69, which would pass for TFTP.
        List<String> words = new ArrayList<>(List.of(
                "tshark",
                "-n",
                "-r",
                capture.toString(),
                "--disable-protocol",
                "tftp",
                "-T",
                "fields",
                "-E",
                "occurrence=f"));
        Stream.of("ip", "udp", "tcp")
                .forEach(protocol -> words.addAll(List.of("-o", protocol + ".check_checksum:TRUE")));
        fields.forEach(field -> words.addAll(List.of("-e", field)));
        return Command.run(words)
                .orFail()
                .lines()
                .map(line -> row(fields, line))
                .toList();
    }

    /** The same for frames in memory, by way of a file in this folder. */
    public static List<Map<String, String>> read(Path folder, List<byte[]> frames, List<String> fields)
            throws IOException {
        Path file = Files.createTempFile(folder, "frames", ".pcap");
        try (PcapWriter writer = new PcapWriter(Files.newOutputStream(file))) {
            for (byte[] frame : frames) {
                writer.write(0, new UnsafeBuffer(frame), 0, frame.length, frame.length);
            }
        }
        List<Map<String, String>> rows = read(file, fields);
        assertThat(rows).hasSameSizeAs(frames);
        return rows;
    }

    /** Checks that each frame has the values written as {@code field=value field=value}, and is not malformed. */
    public static void expect(Path folder, List<byte[]> frames, String... expectations) throws IOException {
        List<Map<String, String>> expected =
                Stream.of(expectations).map(Fields::pairs).toList();
        Set<String> fields = new TreeSet<>(Set.of("_ws.malformed"));
        expected.forEach(values -> fields.addAll(values.keySet()));
        List<Map<String, String>> rows = read(folder, frames, List.copyOf(fields));
        assertThat(rows).hasSameSizeAs(expected);
        for (int i = 0; i < rows.size(); i++) {
            assertThat(rows.get(i))
                    .as("frame %d", i + 1)
                    .containsAllEntriesOf(expected.get(i))
                    .doesNotContainKey("_ws.malformed");
        }
    }

    private static Map<String, String> row(List<String> fields, String line) {
        String[] values = line.split("\t", -1);
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            if (!values[i].isEmpty()) {
                row.put(fields.get(i), values[i]);
            }
        }
        return row;
    }
}
