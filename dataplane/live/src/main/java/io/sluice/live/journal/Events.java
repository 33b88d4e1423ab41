package io.sluice.live.journal;

/**
 * The layout of inputs and decisions in a {@link Block}. Each is a little-endian word, shown from its lowest bit, and
 * then {@code length} bytes. Every block starts with a {@link #TIME}, and with 0 as the last frame number.
 *
 * <pre>
 * | tag:8 | code:8 | port:12 | priority:4 | length:16 | extra:16 |
 * </pre>
 */
final class Events {
    /** The time of the events that follow, in 64 bits. */
    static final int TIME = 1;

    /** An arrival and its bytes. The code is its checksum verdict, and the extra its length on the wire. */
    static final int FRAME = 2;

    /** These three have their value in 64 bits. */
    static final int SIGNAL = 3;

    static final int ROOM = 4;
    static final int LINK = 5;
    static final int STOP = 6;

    /** The code is its kind. The frame number and the value follow in 64 bits each. */
    static final int DECISION = 7;

    /** Nothing follows: the length is the value, and the extra the signed step from the last frame number. */
    static final int SHORT_DECISION = 8;

    private Events() {}

    static long word(int tag, int code, int port, int priority, int length, int extra) {
        return tag | code << 8 | port << 16 | (long) priority << 28 | (long) length << 32 | (long) extra << 48;
    }

    static int tag(long word) {
        return (int) word & 0xFF;
    }

    static int code(long word) {
        return (int) word >>> 8 & 0xFF;
    }

    static int port(long word) {
        return (int) word >>> 16 & 0xFFF;
    }

    static int priority(long word) {
        return (int) word >>> 28;
    }

    static int length(long word) {
        return (int) (word >>> 32) & 0xFFFF;
    }

    static int extra(long word) {
        return (int) (word >>> 48);
    }
}
