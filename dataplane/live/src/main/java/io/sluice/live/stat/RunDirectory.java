package io.sluice.live.stat;

import io.sluice.engine.switching.SwitchTables;
import java.nio.file.Path;
import java.util.List;

/**
 * The folder in which one user's switches publish themselves, as {@code stat} sees it. What cannot be done throws a
 * {@code LiveException} with one line for the user.
 */
public record RunDirectory(Path path) {
    /** A switch that runs, or that crashed and left its counters. One that stopped cleanly leaves nothing. */
    public record Entry(String name, boolean running) {}

    /** {@code $SLUICE_RUN_DIR}, or else this user's own. It is made when a switch first needs it. */
    public static RunDirectory standard() {
        throw new UnsupportedOperationException();
    }

    /** In order of name. */
    public List<Entry> list() {
        throw new UnsupportedOperationException();
    }

    /** Reads the counters file, without disturbing the switch. They are at most a quarter of a second old. */
    public CounterSnapshot counters(String name) {
        throw new UnsupportedOperationException();
    }

    /** Asks a running switch for its tables. */
    public SwitchTables tables(String name) {
        throw new UnsupportedOperationException();
    }

    /** Has a running switch count from zero again. Gauges keep their values. */
    public void clearCounters(String name) {
        throw new UnsupportedOperationException();
    }
}
