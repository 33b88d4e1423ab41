package io.sluice.codec.uet;

/**
 * The SES response without data.
 *
 * <pre>
 *   0 | common:16 | message id:16 |
 *   4 | generation:8 | common:24 |
 *   8 | modified length:32 |
 * </pre>
 */
public final class SesResponse extends SesResponseHeader<SesResponse> {
    public static final int LENGTH = 12;

    public static final int MESSAGE_ID_OFFSET = 2;
    public static final int GENERATION_OFFSET = 4;
    public static final int MODIFIED_LENGTH_OFFSET = 8;

    public SesResponse() {
        super(LENGTH);
    }

    public int messageId() {
        return u16(MESSAGE_ID_OFFSET);
    }

    public SesResponse messageId(int value) {
        put16(MESSAGE_ID_OFFSET, value);
        return this;
    }

    public int generation() {
        return u8(GENERATION_OFFSET);
    }

    public SesResponse generation(int value) {
        put8(GENERATION_OFFSET, value);
        return this;
    }

    public int modifiedLength() {
        return u32(MODIFIED_LENGTH_OFFSET);
    }

    public SesResponse modifiedLength(int value) {
        put32(MODIFIED_LENGTH_OFFSET, value);
        return this;
    }
}
