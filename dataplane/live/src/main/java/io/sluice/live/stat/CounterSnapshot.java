package io.sluice.live.stat;

import io.sluice.engine.counter.CounterInfo;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A node's counters at one moment.
 *
 * @param updated when a counter last changed or was read by its own process
 * @param counters what each port has, in order
 * @param errors one line for each distinct fault of ours, with how often it happened
 */
public record CounterSnapshot(
        String name,
        long pid,
        State state,
        Instant started,
        Instant updated,
        List<CounterInfo> counters,
        List<Port> ports,
        List<String> errors) {

    /** What has become of the process. */
    public enum State {
        RUNNING,
        /** It closed the node. */
        STOPPED,
        /** It died without closing; the counters are the last that it published. */
        CRASHED
    }

    /**
     * One port's counters.
     *
     * @param values by name, in the order of {@link CounterSnapshot#counters}
     */
    public record Port(String name, String spec, Map<String, Long> values) {
        public Port {
            values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
        }

        /** The value of a counter that must exist. */
        public long get(String counter) {
            Long value = values.get(counter);
            if (value == null) {
                throw new IllegalArgumentException("no counter is named " + counter);
            }
            return value;
        }
    }

    public CounterSnapshot {
        counters = List.copyOf(counters);
        ports = List.copyOf(ports);
        errors = List.copyOf(errors);
    }

    /** The port of this name, which must exist. */
    public Port port(String portName) {
        return ports.stream()
                .filter(port -> port.name.equals(portName))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no port is named " + portName));
    }

    /** A counter's sum over all ports. */
    public long total(String counter) {
        return ports.stream().mapToLong(port -> port.get(counter)).sum();
    }
}
