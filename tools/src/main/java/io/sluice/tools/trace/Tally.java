package io.sluice.tools.trace;

import io.sluice.engine.Signal;
import io.sluice.live.journal.Decided;
import io.sluice.live.journal.JournalReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Counts of arrivals, signals and decisions, by the port's name. */
final class Tally {
    static final String ARRIVALS = "arrivals";

    private static final String RESUME = "resume";

    /** Bounds what the names in a false journal can take. */
    private static final int MOST_COUNTS = 1 << 20;

    private final Map<String, Map<String, long[]>> byPort = new LinkedHashMap<>();
    private int size;
    private long arrivals;
    private long decisions;

    /** Counts the reader's event. */
    void add(JournalReader reader) {
        switch (reader.event()) {
            case OPENING -> reader.opening().ports().forEach(this::counts);
            case FRAME -> addArrival(reader.opening().ports().get(reader.port()));
            case SIGNAL -> addSignal(reader.opening().ports().get(reader.port()), reader.value());
            case DECISION -> add(reader.opening().ports().get(reader.port()), reader.decision());
            default -> {}
        }
    }

    void addArrival(String port) {
        arrivals++;
        count(port, ARRIVALS);
    }

    void addSignal(String port, long signal) {
        count(port, Signal.name(signal));
    }

    void add(String port, Decided decision) {
        decisions++;
        if (decision.kind().equals(Decided.DROP)) {
            count(port, "drop_" + decision.reason());
        } else {
            count(port, decision.kind().equals("pause") && decision.value() == 0 ? RESUME : decision.kind());
        }
    }

    long arrivals() {
        return arrivals;
    }

    long decisions() {
        return decisions;
    }

    Set<String> ports() {
        return byPort.keySet();
    }

    /** Those that are not zero, by name. */
    Map<String, Long> of(String port) {
        Map<String, Long> counts = new TreeMap<>();
        byPort.getOrDefault(port, Map.of()).forEach((name, count) -> counts.put(name, count[0]));
        return counts;
    }

    private void count(String port, String name) {
        counts(port).computeIfAbsent(name, _ -> admit(new long[1]))[0]++;
    }

    private Map<String, long[]> counts(String port) {
        return byPort.computeIfAbsent(port, _ -> admit(new HashMap<>()));
    }

    private <T> T admit(T entry) {
        if (++size > MOST_COUNTS) {
            throw new UncheckedIOException(
                    new IOException("the journal names more ports and decisions than a switch has"));
        }
        return entry;
    }
}
