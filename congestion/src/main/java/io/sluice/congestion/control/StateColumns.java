package io.sluice.congestion.control;

/** Takes an algorithm's state, for a trace. */
@FunctionalInterface
public interface StateColumns {
    /** One value. End its name with its unit, as in {@code target_bps}. */
    void put(String name, double value);
}
