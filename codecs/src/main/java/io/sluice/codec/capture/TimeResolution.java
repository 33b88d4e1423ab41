package io.sluice.codec.capture;

import java.util.stream.LongStream;

/** The unit of a capture's timestamps: 10, or 2 if binary, to the power of minus the exponent, in seconds. */
public record TimeResolution(boolean binary, int exponent) {
    public static final TimeResolution MICROSECONDS = new TimeResolution(false, 6);
    public static final TimeResolution NANOSECONDS = new TimeResolution(false, 9);

    static final long NANOS_PER_SECOND = 1_000_000_000;

    private static final int NANO_DIGITS = 9;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(20).toArray();

    /** Converts an unsigned count of this unit, dropping any fraction of a nanosecond. */
    long toNanos(long ticks) {
        if (binary) {
            long high = Math.unsignedMultiplyHigh(ticks, NANOS_PER_SECOND);
            if (exponent >= Long.SIZE) {
                return high >>> (exponent - Long.SIZE);
            }
            return (exponent == 0 ? 0 : high << (Long.SIZE - exponent)) | ((ticks * NANOS_PER_SECOND) >>> exponent);
        }
        if (exponent <= NANO_DIGITS) {
            return ticks * POWERS_OF_TEN[NANO_DIGITS - exponent];
        }
        int excess = exponent - NANO_DIGITS;
        return excess < POWERS_OF_TEN.length ? Long.divideUnsigned(ticks, POWERS_OF_TEN[excess]) : 0;
    }
}
