package io.sluice.codec.field;

import io.sluice.codec.ethernet.MacAddress;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** One place where a field occurs: bits at an offset in a kind of layer, or a value worked out from that layer. */
final class Site {
    /** The width of bytes that run to the end of their layer. */
    static final int REST = 0;

    final Layer layer;
    final int offset;
    final int width;
    final long mask;
    final int shift;
    final @Nullable Derived derived;

    /** Whether it only repeats what another site or field shows. */
    boolean alias;

    /** A word of the layer, and the values that some of its bits must have for the field to be there. */
    private int guardOffset;

    private int guardWidth;
    private long guardMask;
    private long guardLow;
    private long guardHigh;

    Site(Layer layer, int offset, int width, long mask, @Nullable Derived derived) {
        this.layer = layer;
        this.offset = offset;
        this.width = width;
        this.mask = mask;
        this.derived = derived;
        shift = Long.numberOfTrailingZeros(mask);
    }

    void guard(int at, int bytes, long bits, long low, long high) {
        guardOffset = at;
        guardWidth = bytes;
        guardMask = bits;
        guardLow = low << Long.numberOfTrailingZeros(bits);
        guardHigh = high << Long.numberOfTrailingZeros(bits);
    }

    boolean isIn(Dissection frame, int index) {
        int start = frame.start(index);
        int room = frame.limit(index) - start;
        if (offset + Math.max(width, derived == null ? 1 : 0) > room || guardOffset + guardWidth > room) {
            return false;
        }
        if (guardWidth > 0) {
            long bits = word(frame.buffer(), start + guardOffset, guardWidth) & guardMask;
            if (bits < guardLow || bits > guardHigh) {
                return false;
            }
        }
        return derived == null || derived.isIn(frame, index);
    }

    /** A big-endian word of 1 to 8 bytes. */
    static long word(DirectBuffer buffer, int at, int width) {
        return switch (width) {
            case 1 -> buffer.getByte(at) & 0xFFL;
            case 2 -> buffer.getShort(at, ByteOrder.BIG_ENDIAN) & 0xFFFFL;
            case 4 -> buffer.getInt(at, ByteOrder.BIG_ENDIAN) & 0xFFFF_FFFFL;
            case 6 -> MacAddress.get(buffer, at);
            case 8 -> buffer.getLong(at, ByteOrder.BIG_ENDIAN);
            default -> {
                long word = 0;
                for (int i = 0; i < width; i++) {
                    word = (word << Byte.SIZE) | (buffer.getByte(at + i) & 0xFF);
                }
                yield word;
            }
        };
    }

    static void putWord(MutableDirectBuffer buffer, int at, int width, long word) {
        switch (width) {
            case 4 -> buffer.putInt(at, (int) word, ByteOrder.BIG_ENDIAN);
            case 8 -> buffer.putLong(at, word, ByteOrder.BIG_ENDIAN);
            default -> {
                for (int i = 0; i < width; i++) {
                    buffer.putByte(at + i, (byte) (word >>> (Byte.SIZE * (width - 1 - i))));
                }
            }
        }
    }
}
