package io.sluice.codec.uet;

/**
 * The standard SES request.
 *
 * <pre>
 *   0 | common:16 | message id:16 |
 *   4 | common:64 |
 *  12 | buffer offset:64 |
 *  20 | initiator:32 |
 *  24 | match bits:64 |
 *  32 | header data:64 |
 *  40 | request length:32 |
 * after a message's first packet, bytes 32-39: | reserved:18 | payload length:14 | message offset:32 |
 * </pre>
 */
public final class SesStandardRequest extends SesRequestHeader<SesStandardRequest> {
    public static final int LENGTH = 44;

    public static final int MESSAGE_ID_OFFSET = 2;
    public static final int BUFFER_OFFSET_OFFSET = 12;
    public static final int INITIATOR_OFFSET = 20;
    public static final int MATCH_BITS_OFFSET = 24;
    public static final int HEADER_DATA_OFFSET = 32;
    public static final int REQUEST_LENGTH_OFFSET = 40;
    public static final int PAYLOAD_LENGTH_OFFSET = 34;
    public static final int MESSAGE_OFFSET_OFFSET = 36;
    public static final int INITIATOR_RESTART_TOKEN_OFFSET = 12;
    public static final int TARGET_RESTART_TOKEN_OFFSET = 16;

    public SesStandardRequest() {
        super(LENGTH);
    }

    public int messageId() {
        return u16(MESSAGE_ID_OFFSET);
    }

    public SesStandardRequest messageId(int value) {
        put16(MESSAGE_ID_OFFSET, value);
        return this;
    }

    public long bufferOffset() {
        return u64(BUFFER_OFFSET_OFFSET);
    }

    public SesStandardRequest bufferOffset(long value) {
        put64(BUFFER_OFFSET_OFFSET, value);
        return this;
    }

    public int initiator() {
        return u32(INITIATOR_OFFSET);
    }

    public SesStandardRequest initiator(int value) {
        put32(INITIATOR_OFFSET, value);
        return this;
    }

    /** The memory key of a read, write or atomic. In a ready-to-restart, the two restart tokens. */
    public long matchBits() {
        return u64(MATCH_BITS_OFFSET);
    }

    public SesStandardRequest matchBits(long value) {
        put64(MATCH_BITS_OFFSET, value);
        return this;
    }

    public long headerData() {
        return u64(HEADER_DATA_OFFSET);
    }

    public SesStandardRequest headerData(long value) {
        put64(HEADER_DATA_OFFSET, value);
        return this;
    }

    /** Of the whole message. */
    public int requestLength() {
        return u32(REQUEST_LENGTH_OFFSET);
    }

    public SesStandardRequest requestLength(int value) {
        put32(REQUEST_LENGTH_OFFSET, value);
        return this;
    }

    public int payloadLength() {
        return u16(PAYLOAD_LENGTH_OFFSET, 0x3FFF);
    }

    public SesStandardRequest payloadLength(int value) {
        put16(PAYLOAD_LENGTH_OFFSET, 0x3FFF, value);
        return this;
    }

    public int messageOffset() {
        return u32(MESSAGE_OFFSET_OFFSET);
    }

    public SesStandardRequest messageOffset(int value) {
        put32(MESSAGE_OFFSET_OFFSET, value);
        return this;
    }

    /** A deferrable send has the two tokens in place of the buffer offset. */
    public int initiatorRestartToken() {
        return u32(INITIATOR_RESTART_TOKEN_OFFSET);
    }

    public SesStandardRequest initiatorRestartToken(int value) {
        put32(INITIATOR_RESTART_TOKEN_OFFSET, value);
        return this;
    }

    public int targetRestartToken() {
        return u32(TARGET_RESTART_TOKEN_OFFSET);
    }

    public SesStandardRequest targetRestartToken(int value) {
        put32(TARGET_RESTART_TOKEN_OFFSET, value);
        return this;
    }
}
