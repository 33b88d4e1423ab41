package io.sluice.codec.path;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * A congestion signalling tag, which stands last before the EtherType. A tag is handled as the {@code long} in which a
 * receiver reflects it: 0 (compact) or 1 (wide) in the top four bits, and the tag without its TPID at the bottom.
 *
 * <pre>
 * compact | tpid:16 | type:3 | reserved:1 | value:5 | locator:6 | frozen:1 |
 * wide    | tpid:16 | locator:15 | frozen:1 | type:4 | value:20 | reserved:8 |
 * </pre>
 */
public final class Csig {
    /** No tag. */
    public static final long NONE = -1;

    /** No EtherType is assigned. These two are the ones that the parsers know. */
    public static final int COMPACT_TPID = 0x9900;

    public static final int WIDE_TPID = 0x9901;
    public static final int COMPACT_LENGTH = 4;
    public static final int WIDE_LENGTH = 8;
    public static final int MOST_COMPACT_VALUE = 0x1F;
    public static final int MOST_WIDE_VALUE = 0xF_FFFF;
    public static final int MOST_COMPACT_LOCATOR = 0x3F;
    public static final int MOST_WIDE_LOCATOR = 0x7FFF;

    private static final int FORMAT_SHIFT = 60;
    private static final long WIDE = 1L << FORMAT_SHIFT;
    private static final int FIRST_MAXIMUM_TYPE = 2;

    private Csig() {}

    /** The tag as a sender starts it, with a value that any switch's beats or equals. */
    public static long start(boolean wide, int type) {
        long tag = wide ? WIDE | (type & 0xFL) << 28 : (type & 7L) << 13;
        return keepsMinimum(tag) ? signed(tag, MOST_WIDE_VALUE, 0) : tag;
    }

    /** Reads the tag of this length whose TPID is at the offset. */
    public static long read(DirectBuffer buffer, int offset, int length) {
        return length == WIDE_LENGTH
                ? WIDE | (buffer.getLong(offset, BIG_ENDIAN) & 0xFFFF_FFFF_FFFFL)
                : buffer.getShort(offset + Short.BYTES, BIG_ENDIAN) & 0xFFFF;
    }

    /** Writes it with the TPID that the parsers know. */
    public static void write(MutableDirectBuffer buffer, int offset, long tag) {
        if (isWide(tag)) {
            buffer.putLong(offset, (long) WIDE_TPID << 48 | (tag & 0xFFFF_FFFF_FFFFL), BIG_ENDIAN);
        } else {
            buffer.putInt(offset, COMPACT_TPID << 16 | ((int) tag & 0xFFFF), BIG_ENDIAN);
        }
    }

    /** Whether these 64 bits reflect a tag of a known format. */
    public static boolean isTag(long reflection) {
        return reflection >>> FORMAT_SHIFT <= 1;
    }

    public static boolean isWide(long tag) {
        return tag >>> FORMAT_SHIFT == 1;
    }

    public static int length(long tag) {
        return isWide(tag) ? WIDE_LENGTH : COMPACT_LENGTH;
    }

    /** 0 available bandwidth, 1 the same as a share of the link, 2 delay, 3 queue depth. */
    public static int type(long tag) {
        return isWide(tag) ? (int) (tag >>> 28) & 0xF : (int) (tag >>> 13) & 7;
    }

    public static int value(long tag) {
        return isWide(tag) ? (int) (tag >>> 8) & MOST_WIDE_VALUE : (int) (tag >>> 7) & MOST_COMPACT_VALUE;
    }

    public static int locator(long tag) {
        return isWide(tag) ? (int) (tag >>> 33) & MOST_WIDE_LOCATOR : (int) (tag >>> 1) & MOST_COMPACT_LOCATOR;
    }

    public static boolean isFrozen(long tag) {
        return frozen(tag) == tag;
    }

    /** The same tag, which no later switch may change. */
    public static long frozen(long tag) {
        return tag | (isWide(tag) ? 1L << 32 : 1);
    }

    /** The tag after a switch with this quantised value has compared it with its own. */
    public static long compareAndReplace(long tag, int value, int locator) {
        boolean worse = keepsMinimum(tag) ? value < value(tag) : value > value(tag);
        return worse && !isFrozen(tag) ? signed(tag, value, locator) : tag;
    }

    private static boolean keepsMinimum(long tag) {
        return type(tag) < FIRST_MAXIMUM_TYPE;
    }

    private static long signed(long tag, int value, int locator) {
        return isWide(tag)
                ? with(with(tag, 8, MOST_WIDE_VALUE, value), 33, MOST_WIDE_LOCATOR, locator)
                : with(with(tag, 7, MOST_COMPACT_VALUE, value), 1, MOST_COMPACT_LOCATOR, locator);
    }

    private static long with(long tag, int shift, long mask, int value) {
        return (tag & ~(mask << shift)) | (value & mask) << shift;
    }
}
