package io.sluice.codec.roce;

/** Packet sequence numbers: 24 bits that wrap, so a bare {@code <} is wrong. */
public final class Psn {
    public static final int MASK = 0xFF_FFFF;

    private Psn() {}

    /** The count may be negative. */
    public static int add(int psn, int count) {
        return (psn + count) & MASK;
    }

    public static int next(int psn) {
        return add(psn, 1);
    }

    /** The signed distance; negative when {@code to} is older. */
    public static int distance(int from, int to) {
        return ((to - from) << 8) >> 8;
    }

    public static boolean isBefore(int psn, int other) {
        return distance(other, psn) < 0;
    }

    public static boolean isAfter(int psn, int other) {
        return distance(other, psn) > 0;
    }
}
