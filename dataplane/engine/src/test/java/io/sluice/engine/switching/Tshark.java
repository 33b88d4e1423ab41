package io.sluice.engine.switching;

import io.sluice.codec.capture.PcapWriter;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;

/** Has tshark read frames that the switch made. */
final class Tshark {
    private Tshark() {}

    /** A line for each frame, with the first occurrence of each field, joined by spaces. */
    static List<String> fields(List<Packet> packets, String fields) throws IOException {
        Needs.programs("tshark");
        Path file = Files.createTempFile("switch", ".pcap");
        try {
            try (var writer = new PcapWriter(Files.newOutputStream(file))) {
                for (Packet packet : packets) {
                    writer.write(0, new UnsafeBuffer(packet.bytes()), 0, packet.length(), packet.length());
                }
            }
            var command = new ArrayList<>(List.of(
                    "tshark", "-r", file.toString(), "-o", "ip.check_checksum:TRUE", "-Tfields", "-Eoccurrence=f"));
            Stream.of(fields.split(" ", -1)).forEach(field -> command.add("-e" + field));
            return Command.run(command)
                    .orFail()
                    .lines()
                    .map(line -> line.strip().replaceAll("\\s+", " "))
                    .toList();
        } finally {
            Files.delete(file);
        }
    }
}
