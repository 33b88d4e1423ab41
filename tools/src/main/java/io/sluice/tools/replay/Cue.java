package io.sluice.tools.replay;

import java.io.IOException;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One step of a replay, most often a frame. It is reused, and its bytes are only lent. */
final class Cue {
    private static final int KIND_OFFSET = 0;
    private static final int PORT_OFFSET = 1;
    private static final int LENGTH_OFFSET = 2;
    private static final int WIRE_LENGTH_OFFSET = 4;
    private static final int TIME_OFFSET = 8;
    private static final int POSITION_OFFSET = 16;
    private static final int HEADER_LENGTH = 24;
    private static final Kind[] KINDS = Kind.values();

    enum Kind {
        /** A frame to send. */
        FRAME,
        /** A RoCE frame that was filtered out, but may tell which QP a CNP means. */
        OVERHEARD,
        /** A frame of another link type than Ethernet was left out. */
        FOREIGN,
        /** A frame is too short or too long for any port. */
        UNFIT,
        /** The times that follow have nothing to do with those before. */
        NEW_CAPTURE,
        PASS_END,
        END
    }

    /** Takes cues, and may change them. */
    @FunctionalInterface
    interface Sink {
        /** Returns false if it wants no more. */
        boolean accept(Cue cue) throws IOException;
    }

    Kind kind = Kind.END;
    int port;

    /** A frame's recorded time, until the schedule replaces it with the time from the start at which it is due. */
    long timeNs;

    /** How many bytes of the input lie before it. */
    long position;

    MutableDirectBuffer buffer = new UnsafeBuffer(new byte[0]);
    int offset;
    int length;
    int wireLength;

    /** Makes it a cue without bytes. */
    Cue mark(Kind newKind) {
        kind = newKind;
        length = 0;
        wireLength = 0;
        return this;
    }

    int size() {
        return HEADER_LENGTH + length;
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves the process.
    void write(MutableDirectBuffer into, int at) {
        into.putByte(at + KIND_OFFSET, (byte) kind.ordinal());
        into.putByte(at + PORT_OFFSET, (byte) port);
        into.putChar(at + LENGTH_OFFSET, (char) length);
        into.putInt(at + WIRE_LENGTH_OFFSET, wireLength);
        into.putLong(at + TIME_OFFSET, timeNs);
        into.putLong(at + POSITION_OFFSET, position);
        if (length > 0) {
            into.putBytes(at + HEADER_LENGTH, buffer, offset, length);
        }
    }

    Cue read(MutableDirectBuffer from, int at) {
        kind = KINDS[from.getByte(at + KIND_OFFSET)];
        port = from.getByte(at + PORT_OFFSET);
        length = from.getChar(at + LENGTH_OFFSET);
        wireLength = from.getInt(at + WIRE_LENGTH_OFFSET);
        timeNs = from.getLong(at + TIME_OFFSET);
        position = from.getLong(at + POSITION_OFFSET);
        buffer = from;
        offset = at + HEADER_LENGTH;
        return this;
    }
}
