package io.sluice.congestion.schedule;

import io.sluice.congestion.state.Snapshot;
import java.util.Arrays;

/**
 * Strict queues first, the highest number first. The rest share what is left by bytes, in proportion to their weights
 * (ETS). It is a round robin in which a queue may overdraw, so it need not know a frame's length before choosing.
 */
public final class Scheduler {
    private static final int BYTES_PER_WEIGHT = 64;

    private final int[] quantumBytes;
    private final int[] balanceBytes;
    private final int strictMask;
    private int current;
    private boolean contended;

    /** One weight for each of at most 32 queues; 0 makes a queue strict. */
    public Scheduler(int[] weights) {
        quantumBytes = new int[weights.length];
        balanceBytes = new int[weights.length];
        int strict = 0;
        for (int queue = 0; queue < weights.length; queue++) {
            quantumBytes[queue] = weights[queue] * BYTES_PER_WEIGHT;
            strict |= weights[queue] == 0 ? 1 << queue : 0;
        }
        strictMask = strict;
    }

    /** Picks one of the queues whose bit is set; at least one must be. */
    public int pick(int readyMask) {
        int strict = readyMask & strictMask;
        contended = strict == 0 && Integer.bitCount(readyMask) > 1;
        if (!contended) {
            return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(strict == 0 ? readyMask : strict);
        }
        while ((readyMask & 1 << current) == 0 || balanceBytes[current] <= 0) {
            int above = readyMask & -2 << current;
            current = Integer.numberOfTrailingZeros(above == 0 ? readyMask : above);
            // What a queue did not use in its last turn is not saved up.
            balanceBytes[current] = Math.min(0, balanceBytes[current]) + quantumBytes[current];
        }
        return current;
    }

    /** The queue last picked sent this much. A queue that was alone owes nothing. */
    public void onSent(int bytes) {
        if (contended) {
            balanceBytes[current] -= bytes;
        }
    }

    public void transfer(Snapshot snapshot) {
        current = snapshot.of(current);
        Arrays.setAll(balanceBytes, queue -> snapshot.of(balanceBytes[queue]));
    }
}
