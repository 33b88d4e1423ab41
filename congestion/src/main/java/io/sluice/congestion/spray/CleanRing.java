package io.sluice.congestion.spray;

/** The latest entropy values whose packets arrived unmarked. Each is fresh until it has been used again. */
final class CleanRing {
    private final char[] entropies;
    private int next;
    private int size;
    private int fresh;
    private int reused;

    CleanRing(int capacity) {
        entropies = new char[capacity];
    }

    /** Adds one, in place of the oldest if the ring is full. */
    void add(int entropy) {
        entropies[next] = (char) entropy;
        next = next + 1 == entropies.length ? 0 : next + 1;
        size = Math.min(size + 1, entropies.length);
        fresh = Math.min(fresh + 1, entropies.length);
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean hasFresh() {
        return fresh > 0;
    }

    int takeOldestFresh() {
        int at = next - fresh--;
        return entropies[at < 0 ? at + entropies.length : at];
    }

    /** Each in turn, fresh or not. */
    int reuse() {
        reused = reused >= size ? 0 : reused;
        return entropies[reused++];
    }

    void clear() {
        next = 0;
        size = 0;
        fresh = 0;
        reused = 0;
    }
}
