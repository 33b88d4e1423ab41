package io.sluice.tools.trace;

import io.sluice.codec.capture.PcapngWriter;
import io.sluice.live.journal.Opening;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** One pcapng interface for each name of a port. */
final class Interfaces {
    private final Map<String, Integer> byName = new HashMap<>();
    private int[] byPort = {};

    /** Describes those of an opening's ports that are new. */
    void open(Opening opening, PcapngWriter writer) throws IOException {
        byPort = new int[opening.ports().size()];
        for (int port = 0; port < byPort.length; port++) {
            String name = opening.ports().get(port);
            Integer known = byName.get(name);
            byPort[port] = known == null ? writer.addInterface(name) : known;
            byName.put(name, byPort[port]);
        }
    }

    int of(int port) {
        return byPort[port];
    }
}
