package io.sluice.engine.counter;

/**
 * Describes one counter.
 *
 * @param gauge whether it is a present level, which clearing leaves alone, and not a running total
 */
public record CounterInfo(String name, String unit, String meaning, boolean gauge) {}
