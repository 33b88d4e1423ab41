package io.sluice.codec.uet;

/**
 * The small SES response with data.
 *
 * <pre>
 *   0 | common:16 | reserved:2 | payload length:14 |
 *   4 | reserved:8 | common:24 |
 *   8 | original request psn:32 |
 * </pre>
 */
public final class SesSmallDataResponse extends SesResponseHeader<SesSmallDataResponse> {
    public static final int LENGTH = 12;

    public static final int PAYLOAD_LENGTH_OFFSET = 2;
    public static final int ORIGINAL_REQUEST_PSN_OFFSET = 8;

    public SesSmallDataResponse() {
        super(LENGTH);
    }

    public int payloadLength() {
        return u16(PAYLOAD_LENGTH_OFFSET, 0x3FFF);
    }

    public SesSmallDataResponse payloadLength(int value) {
        put16(PAYLOAD_LENGTH_OFFSET, 0x3FFF, value);
        return this;
    }

    public int originalRequestPsn() {
        return u32(ORIGINAL_REQUEST_PSN_OFFSET);
    }

    public SesSmallDataResponse originalRequestPsn(int value) {
        put32(ORIGINAL_REQUEST_PSN_OFFSET, value);
        return this;
    }
}
