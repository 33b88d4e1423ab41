package io.sluice.fabric;

import java.util.Arrays;

/** Orders a node's ports by their next arrival, and then by number. Times are from the start of a window. */
final class PortHeap {
    private static final int PORT_BITS = 12;
    static final int MAX_PORTS = 1 << PORT_BITS;

    private static final long PAST_THE_END = Long.MAX_VALUE;

    private long[] keys = new long[2];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    int firstPort() {
        return (int) keys[0] & (MAX_PORTS - 1);
    }

    void add(long timePs, int port) {
        if (size + 1 == keys.length) {
            keys = Arrays.copyOf(keys, 2 * keys.length);
        }
        long key = timePs << PORT_BITS | port;
        int hole = size++;
        keys[size] = PAST_THE_END;
        for (; hole > 0 && key < keys[(hole - 1) >> 1]; hole = (hole - 1) >> 1) {
            keys[hole] = keys[(hole - 1) >> 1];
        }
        keys[hole] = key;
    }

    /** Gives the first port its next arrival. */
    void moveFirst(long timePs) {
        sink(timePs << PORT_BITS | firstPort());
    }

    void removeFirst() {
        long last = keys[--size];
        keys[size] = PAST_THE_END;
        sink(last);
    }

    private void sink(long key) {
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            // Without a branch, which the processor would guess wrong half the time.
            child += (int) ((keys[child + 1] - keys[child]) >>> 63);
            if (key < keys[child]) {
                break;
            }
            keys[hole] = keys[child];
            hole = child;
        }
        keys[hole] = key;
    }
}
