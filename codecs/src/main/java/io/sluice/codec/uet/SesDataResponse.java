package io.sluice.codec.uet;

/**
 * The SES response with data.
 *
 * <pre>
 *   0 | common:16 | message id:16 |
 *   4 | reserved:8 | common:24 |
 *   8 | read request message id:16 | reserved:2 | payload length:14 |
 *  12 | modified length:32 |
 *  16 | message offset:32 |
 * </pre>
 */
public final class SesDataResponse extends SesResponseHeader<SesDataResponse> {
    public static final int LENGTH = 20;

    public static final int MESSAGE_ID_OFFSET = 2;
    public static final int READ_REQUEST_MESSAGE_ID_OFFSET = 8;
    public static final int PAYLOAD_LENGTH_OFFSET = 10;
    public static final int MODIFIED_LENGTH_OFFSET = 12;
    public static final int MESSAGE_OFFSET_OFFSET = 16;

    public SesDataResponse() {
        super(LENGTH);
    }

    public int messageId() {
        return u16(MESSAGE_ID_OFFSET);
    }

    public SesDataResponse messageId(int value) {
        put16(MESSAGE_ID_OFFSET, value);
        return this;
    }

    public int readRequestMessageId() {
        return u16(READ_REQUEST_MESSAGE_ID_OFFSET);
    }

    public SesDataResponse readRequestMessageId(int value) {
        put16(READ_REQUEST_MESSAGE_ID_OFFSET, value);
        return this;
    }

    public int payloadLength() {
        return u16(PAYLOAD_LENGTH_OFFSET, 0x3FFF);
    }

    public SesDataResponse payloadLength(int value) {
        put16(PAYLOAD_LENGTH_OFFSET, 0x3FFF, value);
        return this;
    }

    public int modifiedLength() {
        return u32(MODIFIED_LENGTH_OFFSET);
    }

    public SesDataResponse modifiedLength(int value) {
        put32(MODIFIED_LENGTH_OFFSET, value);
        return this;
    }

    public int messageOffset() {
        return u32(MESSAGE_OFFSET_OFFSET);
    }

    public SesDataResponse messageOffset(int value) {
        put32(MESSAGE_OFFSET_OFFSET, value);
        return this;
    }
}
