package io.sluice.fabric;

import java.util.Arrays;

/** When each of a region's nodes next has work. It keeps the earliest of every 64, so that idle ones cost little. */
final class Agenda {
    static final long NEVER = Long.MAX_VALUE;
    static final int BLOCK_BITS = 6;

    private long[] dues = {};
    private long[] blocks = {};
    private int size;

    /** Adds a node with nothing due, and returns its number. */
    int add() {
        if (size == dues.length) {
            blocks = Arrays.copyOf(blocks, Math.max(1, 2 * blocks.length));
            dues = Arrays.copyOf(dues, blocks.length << BLOCK_BITS);
            Arrays.fill(dues, size, dues.length, NEVER);
            Arrays.fill(blocks, size >> BLOCK_BITS, blocks.length, NEVER);
        }
        return size++;
    }

    long duePs(int node) {
        return dues[node];
    }

    /** After a node has been put off, {@link #review} its block. */
    void set(int node, long duePs) {
        dues[node] = duePs;
        blocks[node >> BLOCK_BITS] = Math.min(blocks[node >> BLOCK_BITS], duePs);
    }

    int blockCount() {
        return (size + (1 << BLOCK_BITS) - 1) >> BLOCK_BITS;
    }

    /** No later than the first of the block's nodes is due. */
    long blockDuePs(int block) {
        return blocks[block];
    }

    /** Just past the block's last node. */
    int blockEnd(int block) {
        return Math.min(size, (block + 1) << BLOCK_BITS);
    }

    void review(int block) {
        long firstPs = NEVER;
        for (int node = block << BLOCK_BITS, end = blockEnd(block); node < end; node++) {
            firstPs = Math.min(firstPs, dues[node]);
        }
        blocks[block] = firstPs;
    }

    long firstDuePs() {
        long firstPs = NEVER;
        for (int block = 0, count = blockCount(); block < count; block++) {
            firstPs = Math.min(firstPs, blocks[block]);
        }
        return firstPs;
    }
}
