package io.sluice.tools.nic;

import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.nic.Nic;
import io.sluice.live.stat.CounterSnapshot;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the counters of a NIC and of its live port. */
final class NicCounters {
    private NicCounters() {}

    static Map<String, Long> nonZero(Nic nic, CounterSnapshot io) {
        Map<String, Long> named = new LinkedHashMap<>();
        PortCounters port = nic.portCounters();
        for (int i = 0; i < PortCounters.ALL.size(); i++) {
            named.put(PortCounters.ALL.get(i).name(), port.get(i));
        }
        named.putAll(io.ports().getFirst().values());
        named.putAll(nic.counters());
        named.values().removeIf(value -> value == 0);
        return named;
    }
}
