package io.sluice.live.link;

import io.sluice.codec.Header;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;

/**
 * One message between two Sluice nodes: this header, and then records up to its end. All counts are cumulative, take in
 * this message, and wrap.
 *
 * <pre>
 *  0 | magic "SL":16 | version:8 | reserved:7 goodbye:1 |
 *  4 | sender's session:32                              |
 *  8 | receiver's session, or 0 if not known:32         |
 * 12 | messages sent:32                                 |
 * 16 | frames sent:32                                   |
 * 20 | window bytes sent:32                             |
 * 24 | message limit for the receiver's data:32         |
 * 28 | window byte limit for the receiver's data:32     |
 *
 *    | record type:16 | length:16 | that many bytes...  |
 * </pre>
 */
public final class Envelope extends Header {
    public static final int LENGTH = 32;
    public static final int VERSION = 1;
    public static final int RECORD_HEADER_LENGTH = 4;

    /** A frame without its FCS. */
    public static final int FRAME = 1;

    /** A frame whose headers were made up, so that its ICRC cannot be judged. */
    public static final int UNCHECKED_FRAME = 2;

    /** The 64 bits of a signal. */
    public static final int SIGNAL = 3;

    private static final int MAGIC = 0x534C;
    private static final int VERSION_OFFSET = 2;
    private static final int FLAGS_OFFSET = 3;
    private static final int GOODBYE = 1;
    private static final int SESSION_OFFSET = 4;
    private static final int PEER_SESSION_OFFSET = 8;
    private static final int MESSAGES_OFFSET = 12;
    private static final int FRAMES_OFFSET = 16;
    private static final int BYTES_OFFSET = 20;
    private static final int MESSAGE_LIMIT_OFFSET = 24;
    private static final int BYTE_LIMIT_OFFSET = 28;

    public Envelope() {
        super(LENGTH);
    }

    /** Whether these bytes start as an envelope of a version that we do not speak, whatever their length. */
    public static boolean isOtherVersion(DirectBuffer buffer, int offset, int length) {
        return length > VERSION_OFFSET
                && buffer.getChar(offset, ByteOrder.BIG_ENDIAN) == MAGIC
                && buffer.getByte(offset + VERSION_OFFSET) != VERSION;
    }

    /** How many frames it holds, or -1 if it is not a sound envelope. Only a sound one's records may be read. */
    public int countFrames() {
        if (u16(0) != MAGIC || u8(VERSION_OFFSET) != VERSION || session() == 0) {
            return -1;
        }
        int frames = 0;
        int at = LENGTH;
        for (; at + RECORD_HEADER_LENGTH <= end(); at = nextRecord(at)) {
            int type = recordType(at);
            if (type == FRAME || type == UNCHECKED_FRAME) {
                frames++;
            } else if (type != SIGNAL || recordLength(at) != Long.BYTES) {
                return -1;
            }
        }
        return at == end() ? frames : -1;
    }

    /** Where the records end. The first is at {@link #LENGTH}. */
    public int end() {
        return limit() - offset();
    }

    public int recordType(int at) {
        return u16(at);
    }

    public int recordLength(int at) {
        return u16(at + Short.BYTES);
    }

    public int nextRecord(int at) {
        return at + RECORD_HEADER_LENGTH + recordLength(at);
    }

    public long signal(int at) {
        return u64(at + RECORD_HEADER_LENGTH);
    }

    /** Writes a record, and returns where the next goes. */
    public int putFrame(int at, int type, DirectBuffer frame, int frameOffset, int length) {
        put32(at, type << Short.SIZE | length);
        writable().putBytes(offset() + at + RECORD_HEADER_LENGTH, frame, frameOffset, length);
        return nextRecord(at);
    }

    /** Writes a record, and returns where the next goes. */
    public int putSignal(int at, long signal) {
        put32(at, SIGNAL << Short.SIZE | Long.BYTES);
        put64(at + RECORD_HEADER_LENGTH, signal);
        return nextRecord(at);
    }

    Envelope begin(int session, int peerSession, boolean goodbye) {
        put16(0, MAGIC);
        put8(VERSION_OFFSET, VERSION);
        put8(FLAGS_OFFSET, goodbye ? GOODBYE : 0);
        put32(SESSION_OFFSET, session);
        put32(PEER_SESSION_OFFSET, peerSession);
        return this;
    }

    Envelope sent(int messages, int frames, int bytes) {
        put32(MESSAGES_OFFSET, messages);
        put32(FRAMES_OFFSET, frames);
        put32(BYTES_OFFSET, bytes);
        return this;
    }

    void limits(int messages, int bytes) {
        put32(MESSAGE_LIMIT_OFFSET, messages);
        put32(BYTE_LIMIT_OFFSET, bytes);
    }

    boolean isGoodbye() {
        return flag(FLAGS_OFFSET, GOODBYE);
    }

    int session() {
        return u32(SESSION_OFFSET);
    }

    int peerSession() {
        return u32(PEER_SESSION_OFFSET);
    }

    int messages() {
        return u32(MESSAGES_OFFSET);
    }

    int frames() {
        return u32(FRAMES_OFFSET);
    }

    int bytes() {
        return u32(BYTES_OFFSET);
    }

    int messageLimit() {
        return u32(MESSAGE_LIMIT_OFFSET);
    }

    int byteLimit() {
        return u32(BYTE_LIMIT_OFFSET);
    }
}
