package io.sluice.congestion.rccc;

/** Credit and targets as the wire has them: running totals of 256 bytes, in 24 bits that wrap. */
final class CreditUnits {
    static final int BYTES = 256;
    static final int MASK = 0xFF_FFFF;

    private CreditUnits() {}

    /** Negative when {@code to} is older. */
    static int distance(int from, int to) {
        return ((to - from) << 8) >> 8;
    }

    /** Rounded up, and no more than can be told from a step back. */
    static int of(long bytes) {
        return (int) Math.min(Math.ceilDiv(bytes, BYTES), MASK >> 2);
    }
}
