package io.sluice.codec;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A reusable view of one header in a buffer. {@link #wrap} checks the length once, and judges nothing else.
 *
 * <p>Fields are big-endian. A setter keeps the low bits of its value and leaves every other bit of the header alone,
 * so a new header starts with {@link #clear}. Fields of 32 and 64 bits come back as they are, and may be negative. The
 * {@code _OFFSET} constant of a field that is not 8, 16, 32, 48 or 64 bits wide is that of the smallest aligned byte,
 * 16-bit or 32-bit word that holds it.
 */
public abstract class Header {
    private static final DirectBuffer NOTHING = new UnsafeBuffer(new byte[0]);

    private final int fixedLength;
    private DirectBuffer buffer = NOTHING;
    private int offset;
    private int limit;

    protected Header(int fixedLength) {
        this.fixedLength = fixedLength;
    }

    /**
     * Points this view at a header. Setters need a {@link MutableDirectBuffer}.
     *
     * @param limit the index in the buffer after the last byte that may be touched
     * @return false if the header does not fit; no accessor may be used then
     */
    public final boolean wrap(DirectBuffer buffer, int offset, int limit) {
        this.buffer = buffer;
        this.offset = offset;
        this.limit = limit;
        return offset >= 0 && (long) limit - offset >= fixedLength && limit - offset >= length();
    }

    /** The bytes that this header takes. Where that depends on a field, it is read from the buffer. */
    public int length() {
        return fixedLength;
    }

    /** Zeroes the fixed part of the header. */
    public final void clear() {
        writable().setMemory(offset, fixedLength, (byte) 0);
    }

    public final DirectBuffer buffer() {
        return buffer;
    }

    public final int offset() {
        return offset;
    }

    public final int limit() {
        return limit;
    }

    protected final MutableDirectBuffer writable() {
        return (MutableDirectBuffer) buffer;
    }

    protected final int u8(int at) {
        return buffer.getByte(offset + at) & 0xFF;
    }

    protected final void put8(int at, int value) {
        writable().putByte(offset + at, (byte) value);
    }

    protected final int u8(int at, int mask) {
        return extract(u8(at), mask);
    }

    protected final void put8(int at, int mask, int value) {
        put8(at, insert(u8(at), mask, value));
    }

    protected final int u16(int at) {
        return buffer.getShort(offset + at, BIG_ENDIAN) & 0xFFFF;
    }

    protected final void put16(int at, int value) {
        writable().putShort(offset + at, (short) value, BIG_ENDIAN);
    }

    protected final int u16(int at, int mask) {
        return extract(u16(at), mask);
    }

    protected final void put16(int at, int mask, int value) {
        put16(at, insert(u16(at), mask, value));
    }

    protected final int u32(int at) {
        return buffer.getInt(offset + at, BIG_ENDIAN);
    }

    protected final void put32(int at, int value) {
        writable().putInt(offset + at, value, BIG_ENDIAN);
    }

    protected final int u32(int at, int mask) {
        return extract(u32(at), mask);
    }

    protected final void put32(int at, int mask, int value) {
        put32(at, insert(u32(at), mask, value));
    }

    protected final long u64(int at) {
        return buffer.getLong(offset + at, BIG_ENDIAN);
    }

    protected final void put64(int at, long value) {
        writable().putLong(offset + at, value, BIG_ENDIAN);
    }

    protected final long u48(int at) {
        return ((long) u16(at) << 32) | Integer.toUnsignedLong(u32(at + 2));
    }

    protected final void put48(int at, long value) {
        put16(at, (int) (value >>> 32));
        put32(at + 2, (int) value);
    }

    protected final boolean flag(int at, int mask) {
        return (u8(at) & mask) != 0;
    }

    protected final void putFlag(int at, int mask, boolean value) {
        put8(at, mask, value ? 1 : 0);
    }

    private static int extract(int word, int mask) {
        return (word & mask) >>> Integer.numberOfTrailingZeros(mask);
    }

    private static int insert(int word, int mask, int value) {
        return (word & ~mask) | ((value << Integer.numberOfTrailingZeros(mask)) & mask);
    }
}
