package io.sluice.congestion.credit;

/** The default unit of credit, and the arithmetic of its counters, which wrap. */
public final class Credits {
    public static final int BYTES = 64;
    public static final int COUNTER_BITS = 28;

    /** The largest buffer, in credits: just under 1 GiB. */
    public static final int MAX_CAPACITY = (1 << 24) - 1;

    private static final int SPARE_BITS = Integer.SIZE - COUNTER_BITS;

    private Credits() {}

    public static int costOf(int frameBytes) {
        return CreditUnit.DEFAULT.costOf(frameBytes);
    }

    /** Signed distance between two counts; negative when {@code to} is older. */
    static int distance(int from, int to) {
        return (to - from) << SPARE_BITS >> SPARE_BITS;
    }
}
