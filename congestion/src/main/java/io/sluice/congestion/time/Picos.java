package io.sluice.congestion.time;

/**
 * Times and durations are {@code long} picoseconds, because a small frame at 1.6 Tbit/s lasts 0.4 ns. A time wraps
 * after 106 days, so times are compared here, by subtraction, and must be less than that apart.
 */
public final class Picos {
    public static final long NANOSECOND = 1_000;
    public static final long MICROSECOND = 1_000 * NANOSECOND;
    public static final long MILLISECOND = 1_000 * MICROSECOND;
    public static final long SECOND = 1_000 * MILLISECOND;

    /** The longest duration that a setting may have: one day. */
    public static final long LONGEST = 86_400 * SECOND;

    private Picos() {}

    public static boolean isBefore(long timePs, long otherPs) {
        return timePs - otherPs < 0;
    }

    public static long earlier(long timePs, long otherPs) {
        return isBefore(timePs, otherPs) ? timePs : otherPs;
    }

    public static long later(long timePs, long otherPs) {
        return isBefore(timePs, otherPs) ? otherPs : timePs;
    }

    /**
     * Whether a wait that ends at {@code endPs} is still running. No wait is longer than {@link #LONGEST}, so an end
     * left untouched until the clock has wrapped does not pass for a distant future.
     */
    public static boolean isPending(long endPs, long nowPs) {
        long left = endPs - nowPs;
        return left > 0 && left <= LONGEST;
    }
}
