package io.sluice.engine.config;

/** The numbers from {@code first} to {@code last}, both included. */
public record Span(long first, long last) {
    /** In place of {@code last}: no end. */
    public static final long OPEN = Long.MAX_VALUE;

    public static Span of(long only) {
        return new Span(only, only);
    }

    public boolean has(long number) {
        return number >= first && number <= last;
    }

    /** As a configuration writes it: 5, 5-7 or 5-. */
    @Override
    public String toString() {
        return first == last ? Long.toString(first) : first + "-" + (last == OPEN ? "" : Long.toString(last));
    }
}
