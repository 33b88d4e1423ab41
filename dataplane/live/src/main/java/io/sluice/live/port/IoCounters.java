package io.sluice.live.port;

import java.util.concurrent.atomic.AtomicLongArray;

/** One port's {@link IoCounter}s, which any thread may read or add to. */
@SuppressWarnings("EnumOrdinal") // The ordinals are the array's layout, which is never stored.
public final class IoCounters {
    private final AtomicLongArray values = new AtomicLongArray(IoCounter.ALL.size());

    /** The counter at this index of {@link IoCounter#ALL}. */
    public long get(int index) {
        return values.get(index);
    }

    public void add(IoCounter counter, long amount) {
        values.getAndAdd(counter.ordinal(), amount);
    }
}
