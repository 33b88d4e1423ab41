package io.sluice.tools.nic.perftest;

import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Memory;
import io.sluice.engine.nic.verbs.MemoryRegion;
import java.util.Set;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One end's two buffers: the local one that its own work uses, and the exposed one that the peer's uses. When data is
 * checked, each message of a round has a slot of its own in them. Otherwise all share one place.
 */
final class Buffers {
    static final int MOST_SLOTS = 4096;

    private static final int ROUND_BYTES = 16 << 20;

    final UnsafeBuffer local;
    final UnsafeBuffer exposed;
    final MemoryRegion localRegion;
    final MemoryRegion exposedRegion;

    private final boolean slotted;
    private final int laneBytes;

    Buffers(Memory memory, Plan plan, int cycleBytes) {
        slotted = plan.checks();
        laneBytes = (int) laneBytes(plan);
        int bytes = Math.max(cycleBytes, (int) bytes(plan));
        local = new UnsafeBuffer(new byte[bytes]);
        exposed = new UnsafeBuffer(new byte[bytes]);
        localRegion = memory.register(local, Set.of(Access.LOCAL_WRITE));
        exposedRegion = memory.register(exposed, rights(plan.kind()));
    }

    /** The size of each of the two. */
    static long bytes(Plan plan) {
        return plan.checks()
                ? plan.queuePairs() * laneBytes(plan)
                : plan.sizes().getLast();
    }

    /** The most messages in a checked round, on each queue pair. */
    int slots(int size) {
        return Math.min(MOST_SLOTS, laneBytes / size);
    }

    /** Where the part of a queue pair starts. */
    int start(int lane) {
        return slotted ? lane * laneBytes : 0;
    }

    /** Where a round's message lies in that part. */
    int offset(long message, int size) {
        return slotted ? (int) message * size : 0;
    }

    private static long laneBytes(Plan plan) {
        long size = plan.sizes().getLast();
        // The server of a latency test measures from one message of a round to the next.
        int fewestSlots = plan.kind().isLatency() ? 2 : 1;
        return size * Math.clamp(ROUND_BYTES / (size * plan.queuePairs()), fewestSlots, MOST_SLOTS);
    }

    private static Set<Access> rights(Kind kind) {
        if (kind.isSend()) {
            return Set.of(Access.LOCAL_WRITE);
        }
        return Set.of(
                Access.LOCAL_WRITE,
                kind.isWrite() ? Access.REMOTE_WRITE : kind.isRead() ? Access.REMOTE_READ : Access.REMOTE_ATOMIC);
    }
}
