package io.sluice.engine;

/**
 * A link-level message that is not a frame, packed in a {@code long}. Drivers carry all 64 bits unchanged.
 *
 * <pre>
 * | kind:7 | channel:5 | capacity:24 | count:28 |
 * </pre>
 */
public final class Signal {
    /** From a receiver: the cumulative credit limit of a channel, and the channel's whole capacity. */
    public static final int CREDIT_LIMIT = 1;

    /** From a sender: the cumulative credits that it has spent, which gives back those of lost frames. */
    public static final int CREDITS_SPENT = 2;

    /**
     * From the driver, after a pause frame of a peer that ends each pause with a resume. The count has a bit for each
     * priority that the frame named. Those pauses may outlast their quanta, which a stalled process overruns.
     */
    public static final int HOLD_PAUSES = 3;

    /**
     * From a node that keeps its peer paused: frames of the priorities in the count's bits have left its buffer since it
     * last said so. A software link's headroom can take longer to drain than a watchdog waits.
     */
    public static final int DRAINING = 4;

    private Signal() {}

    public static long of(int kind, int channel, int capacity, int count) {
        return (long) kind << 57 | (long) channel << 52 | (long) capacity << 28 | (count & 0xFFF_FFFF);
    }

    public static int kind(long signal) {
        return (int) (signal >>> 57);
    }

    public static int channel(long signal) {
        return (int) (signal >>> 52) & 0x1F;
    }

    public static int capacity(long signal) {
        return (int) (signal >>> 28) & 0xFF_FFFF;
    }

    public static int count(long signal) {
        return (int) signal & 0xFFF_FFFF;
    }

    /** Whether the signal must keep its place among the data frames. All others should pass data that waits. */
    public static boolean followsData(long signal) {
        return kind(signal) == CREDITS_SPENT;
    }
}
