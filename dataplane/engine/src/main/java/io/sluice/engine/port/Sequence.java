package io.sluice.engine.port;

/** Link-level retry's sequence numbers, which have 20 bits and wrap. */
final class Sequence {
    static final int BITS = 20;
    static final int MASK = (1 << BITS) - 1;

    /** The most frames that may await acknowledgement. */
    static final int WINDOW = 1 << (BITS - 1);

    private static final int SPARE_BITS = Integer.SIZE - BITS;

    private Sequence() {}

    static int add(int sequence, int count) {
        return (sequence + count) & MASK;
    }

    /** Signed distance; negative when {@code to} is older, by up to {@link #WINDOW}. */
    static int distance(int from, int to) {
        return (to - from) << SPARE_BITS >> SPARE_BITS;
    }
}
