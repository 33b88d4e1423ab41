package io.sluice.tools.nic.perftest;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.tools.nic.exchange.Session;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Fills and checks the slots of each round. A message's first word is a hash of its direction, size, queue pair and number,
 * and its other words follow from the first. An atomic must return its slot's word, and leave it greater by one.
 */
final class DataCheck {
    private static final long STEP = 0x9E37_79B9_7F4A_7C15L;

    private final Session session;
    private final Plan plan;
    private final Buffers buffers;
    private final boolean pushes;
    private int size;
    private long first;
    private int count;
    private long checkedBytes;

    /** Something to do to a slot, given the first word of the message that belongs there. */
    private interface SlotAction {
        void run(int lane, int slot, int at, long tag);
    }

    DataCheck(Session session, Plan plan, Buffers buffers) {
        this.session = session;
        this.plan = plan;
        this.buffers = buffers;
        pushes = plan.kind().isWrite() || plan.kind().isSend();
    }

    long checkedBytes() {
        return checkedBytes;
    }

    /** Gets the buffers ready for this many messages on each queue pair, numbered from the first. */
    void prepare(int bytes, long firstMessage, int messages) {
        size = bytes;
        first = firstMessage;
        count = messages;
        UnsafeBuffer source = pushes ? buffers.local : buffers.exposed;
        UnsafeBuffer sink = pushes ? buffers.exposed : buffers.local;
        forSlots(pushes, (_, _, at, tag) -> fill(source, at, size, tag));
        // What an earlier round left could pass for a short message.
        forSlots(!pushes, (_, _, at, tag) -> fill(sink, at, Math.min(size, Long.BYTES), ~tag));
    }

    /** Checks what the round has brought to this end, and fails the run at the first wrong byte. */
    void verify() {
        if (plan.service().isDatagram()) {
            verifyInAnyOrder();
        } else {
            UnsafeBuffer sink = pushes ? buffers.exposed : buffers.local;
            forSlots(!pushes, (lane, slot, at, tag) -> compare(sink, lane, slot, at, tag));
        }
        if (plan.kind().isAtomic()) {
            forSlots(false, (lane, slot, at, tag) -> compare(buffers.exposed, lane, slot, at, tag + 1));
        }
    }

    /** Each datagram is known by its first bytes, and must come once. */
    private void verifyInAnyOrder() {
        record Start(int lane, long bytes) {}
        int known = Math.min(size, Long.BYTES);
        long mask = -1L >>> (Long.SIZE - known * Byte.SIZE);
        Map<Start, Integer> due = new HashMap<>();
        forSlots(false, (lane, _, _, tag) -> due.merge(new Start(lane, tag & mask), 1, Integer::sum));
        forSlots(false, (lane, slot, at, tag) -> {
            long found = 0;
            for (int i = 0; i < known; i++) {
                found |= (buffers.exposed.getByte(at + i) & 0xFFL) << (i * Byte.SIZE);
            }
            if (due.merge(new Start(lane, found), -1, Integer::sum) >= 0) {
                compare(buffers.exposed, lane, slot, at, found);
            } else {
                session.fail("wrong data: " + name(lane, slot) + " is none that was due, or came twice");
            }
        });
    }

    /** Visits the slots of this end's messages or of the peer's, if there are any. */
    private void forSlots(boolean own, SlotAction action) {
        if (!(own ? plan.posts() : plan.peerPosts())) {
            return;
        }
        long direction = own == plan.isClient() ? 1 : 2;
        for (int lane = 0; lane < plan.queuePairs(); lane++) {
            long stream = SeededRandom.mix(direction << 60 | (long) lane << 32 | size);
            for (int slot = 0; slot < count && !session.isOver(); slot++) {
                int at = buffers.start(lane) + buffers.offset(slot, size);
                action.run(lane, slot, at, SeededRandom.mix(stream + first + slot));
            }
        }
    }

    private void compare(UnsafeBuffer buffer, int lane, int slot, int at, long tag) {
        int i = 0;
        while (i <= size - Long.BYTES && buffer.getLong(at + i, LITTLE_ENDIAN) == word(tag, i)) {
            i += Long.BYTES;
        }
        while (i < size && buffer.getByte(at + i) == byteAt(tag, i)) {
            i++;
        }
        checkedBytes += i;
        if (i < size) {
            session.fail(String.format(
                    Locale.ROOT,
                    "wrong data: byte %d of %s is 0x%02x, not 0x%02x",
                    i,
                    name(lane, slot),
                    buffer.getByte(at + i),
                    byteAt(tag, i)));
        }
    }

    private String name(int lane, int slot) {
        return "message " + (first + slot) + " (" + size + " bytes, queue pair " + (lane + 1) + " of "
                + plan.queuePairs() + ")";
    }

    private static void fill(UnsafeBuffer buffer, int at, int length, long tag) {
        int i = 0;
        for (; i <= length - Long.BYTES; i += Long.BYTES) {
            buffer.putLong(at + i, word(tag, i), LITTLE_ENDIAN);
        }
        for (; i < length; i++) {
            buffer.putByte(at + i, byteAt(tag, i));
        }
    }

    private static long word(long tag, int offset) {
        return tag + (offset / Long.BYTES) * STEP;
    }

    private static byte byteAt(long tag, int offset) {
        return (byte) (word(tag, offset) >>> (offset % Long.BYTES * Byte.SIZE));
    }
}
