package io.sluice.tools.demo;

import io.sluice.codec.capture.PcapngWriter;
import io.sluice.engine.frame.Frame;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.nic.Tapped;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;

/** The start of each run as the hosts receive it, kept in memory so that no disk disturbs the run. */
public final class Recording {
    private static final int BYTES_PER_RUN = 600_000;

    private record Arrival(String link, Instant time, UnsafeBuffer frame) {}

    private final List<Arrival> arrivals = new ArrayList<>();
    private final Map<Scheme, Integer> bytesKept = new EnumMap<>(Scheme.class);

    /** Writes pcapng with an interface for each host of each run, and closes the stream. */
    public synchronized void write(OutputStream stream) throws IOException {
        try (PcapngWriter writer = new PcapngWriter(stream)) {
            Map<String, Integer> interfaces = new HashMap<>();
            for (Arrival arrival : arrivals) {
                Integer number = interfaces.get(arrival.link());
                if (number == null) {
                    number = writer.addInterface(arrival.link());
                    interfaces.put(arrival.link(), number);
                }
                int length = arrival.frame().capacity();
                writer.write(number, Instant.EPOCH.until(arrival.time()).toNanos(), arrival.frame(), 0, length, length);
            }
        }
    }

    Tapped.Tap tap(Scheme scheme, String host) {
        String link = Words.of(scheme) + "/" + host;
        return (_, outbound, frame) -> {
            if (!outbound) {
                keep(scheme, link, frame);
            }
        };
    }

    private synchronized void keep(Scheme scheme, String link, Frame frame) {
        if (bytesKept.merge(scheme, frame.length(), Integer::sum) <= BYTES_PER_RUN) {
            byte[] copy = new byte[frame.length()];
            frame.buffer().getBytes(frame.offset(), copy);
            arrivals.add(new Arrival(link, Instant.now(), new UnsafeBuffer(copy)));
        }
    }
}
