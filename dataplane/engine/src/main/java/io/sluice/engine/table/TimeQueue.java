package io.sluice.engine.table;

import io.sluice.congestion.state.Snapshot;

/** Times in order of arrival. It allocates only while it grows to the most that it has held. */
public final class TimeQueue {
    private final Ring<long[]> times = new Ring<>(Integer.MAX_VALUE, () -> new long[1]);

    public void add(long timePs) {
        times.add()[0] = timePs;
    }

    /** The oldest. There must be one. */
    public long peek() {
        return times.get(0)[0];
    }

    public long remove() {
        return times.remove()[0];
    }

    public void clear() {
        times.clear();
    }

    public void transfer(Snapshot snapshot) {
        int count = snapshot.count(times.size());
        for (int i = 0; i < count; i++) {
            long[] time = snapshot.isRestoring() ? times.add() : times.get(i);
            time[0] = snapshot.of(time[0]);
        }
    }
}
