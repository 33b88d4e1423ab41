package io.sluice.fabric;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** When each node on one side of a region next has work. It keeps the earliest of every 64, so that idle ones cost little. */
final class Agenda {
    static final long NEVER = Long.MAX_VALUE;
    private static final int BLOCK_BITS = 6;

    final List<Node<?>> nodes = new ArrayList<>();

    private long[] dues = {};
    private long[] blocks = {};
    private int size;

    /** Adds a node with nothing due, and returns its number. */
    int add(Node<?> node) {
        nodes.add(node);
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

    /** Only running the node makes {@link #firstDuePs} later. */
    void set(int node, long duePs) {
        dues[node] = duePs;
        blocks[node >> BLOCK_BITS] = Math.min(blocks[node >> BLOCK_BITS], duePs);
    }

    /** Runs each node that is due to the end of a window, and returns the number of their inputs. */
    long run(long endPs) {
        long inputs = 0;
        for (int block = 0; block < blockCount(); block++) {
            if (blocks[block] <= endPs) {
                inputs += runBlock(block, endPs);
            }
        }
        return inputs;
    }

    long firstDuePs() {
        long firstPs = NEVER;
        for (int block = 0, count = blockCount(); block < count; block++) {
            firstPs = Math.min(firstPs, blocks[block]);
        }
        return firstPs;
    }

    private long runBlock(int block, long endPs) {
        int first = block << BLOCK_BITS;
        int end = Math.min(size, (block + 1) << BLOCK_BITS);
        long inputs = 0;
        for (int node = first; node < end; node++) {
            if (dues[node] <= endPs) {
                inputs += nodes.get(node).run(dues[node], endPs);
            }
        }
        long firstPs = NEVER;
        for (int node = first; node < end; node++) {
            firstPs = Math.min(firstPs, dues[node]);
        }
        blocks[block] = firstPs;
        return inputs;
    }

    private int blockCount() {
        return (size + (1 << BLOCK_BITS) - 1) >> BLOCK_BITS;
    }
}
