package io.sluice.engine.switching;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Real captures, as packets. */
final class Captures {
    private Captures() {}

    static List<Packet> read(String name) throws IOException {
        var packets = new ArrayList<Packet>();
        try (var reader = CaptureReader.open(Needs.shared("captures/" + name + ".pcap"))) {
            while (reader.next()) {
                byte[] bytes = new byte[reader.storedLength()];
                reader.buffer().getBytes(reader.offset(), bytes);
                packets.add(new Packet(bytes));
            }
        }
        return packets;
    }
}
