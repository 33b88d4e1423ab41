package io.sluice.live.journal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sluice.engine.Decision;
import io.sluice.engine.frame.Frame;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Fills blocks on the engine's thread, and hands them over. When none is empty it shuts: it then refuses every event
 * until it is {@linkplain #open opened} again, since what follows a hole cannot be replayed without a snapshot.
 */
final class Encoder {
    /** A time, and the longest event apart from a frame's bytes. */
    private static final int RESERVED_BYTES = 5 * Long.BYTES;

    private final Exchange exchange;
    private final UnsafeBuffer buffer = new UnsafeBuffer();
    private @Nullable Block block;
    private boolean open;
    private int position;

    /** The last position at which an event may start; -1 while there is no block. */
    private int limit = -1;

    private long timePs;
    private long frameId;
    private long handedBytes;

    Encoder(Exchange exchange) {
        this.exchange = exchange;
    }

    boolean isOpen() {
        return open;
    }

    void open() {
        open = true;
    }

    void shut() {
        flush();
        open = false;
    }

    /** The time of the last event that it took. */
    long timePs() {
        return timePs;
    }

    /** The bytes of all the blocks of events so far. */
    long handedBytes() {
        return handedBytes;
    }

    @SuppressWarnings("EnumOrdinal") // The opening names the codes.
    boolean frame(long atPs, int port, Frame frame, int length) {
        if (!reserve(atPs, length)) {
            return false;
        }
        put(Events.word(Events.FRAME, frame.integrity().ordinal(), port, 0, length, frame.wireLength()));
        buffer.putBytes(position, frame.buffer(), frame.offset(), length);
        position += length;
        return true;
    }

    void input(long atPs, int tag, int port, long value) {
        if (reserve(atPs, 0)) {
            put(Events.word(tag, 0, port, 0, Long.BYTES, 0));
            put(value);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The opening names the codes.
    boolean decision(long atPs, Decision decision, int port, int priority, long id, long value) {
        if (!reserve(atPs, 0)) {
            return false;
        }
        long step = id - frameId;
        frameId = id;
        if (step == (short) step && value == (char) value) {
            put(Events.word(Events.SHORT_DECISION, decision.ordinal(), port, priority, (int) value, (int) step));
        } else {
            put(Events.word(Events.DECISION, decision.ordinal(), port, priority, 2 * Long.BYTES, 0));
            put(id);
            put(value);
        }
        return true;
    }

    /** Hands over the events so far. */
    void flush() {
        if (block != null) {
            exchange.full.add(block.describe(Block.EVENTS, 0, position));
            handedBytes += position;
            block = null;
            limit = -1;
        }
    }

    static int blocksFor(int bytes) {
        return Math.ceilDiv(bytes, Block.MOST_CONTENT_BYTES);
    }

    /** Hands over content of any length. Enough blocks must be empty, and the events flushed. */
    void handOver(int kind, int firstFlags, DirectBuffer content, int length) {
        for (int from = 0; from < length; from += Block.MOST_CONTENT_BYTES) {
            int count = Math.min(Block.MOST_CONTENT_BYTES, length - from);
            int flags = (from == 0 ? firstFlags : Block.HAS_PREVIOUS) | (from + count < length ? Block.HAS_NEXT : 0);
            Block part = exchange.empty.remove();
            part.buffer().putBytes(Block.HEADER_BYTES, content, from, count);
            exchange.full.add(part.describe(kind, flags, Block.HEADER_BYTES + count));
        }
    }

    private boolean reserve(long atPs, int frameBytes) {
        if (position + frameBytes > limit && !nextBlock(atPs)) {
            return false;
        }
        if (atPs != timePs) {
            putTime(atPs);
        }
        return true;
    }

    private boolean nextBlock(long atPs) {
        flush();
        block = open ? exchange.empty.poll() : null;
        if (block == null) {
            open = false;
            return false;
        }
        buffer.wrap(block.buffer());
        position = Block.HEADER_BYTES;
        limit = Block.MOST_BYTES - RESERVED_BYTES;
        frameId = 0;
        putTime(atPs);
        return true;
    }

    private void putTime(long atPs) {
        timePs = atPs;
        put(Events.word(Events.TIME, 0, 0, 0, Long.BYTES, 0));
        put(atPs);
    }

    private void put(long word) {
        buffer.putLong(position, word, LITTLE_ENDIAN);
        position += Long.BYTES;
    }
}
