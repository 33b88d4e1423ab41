package io.sluice.codec.uet;

/**
 * The small SES request, a message of one packet.
 *
 * <pre>
 *   0 | common:16 | reserved:2 | request length:14 |
 *   4 | common:64 |
 *  12 | buffer offset:64 |
 * </pre>
 */
public final class SesSmallRequest extends SesRequestHeader<SesSmallRequest> {
    public static final int LENGTH = 20;

    public static final int REQUEST_LENGTH_OFFSET = 2;
    public static final int BUFFER_OFFSET_OFFSET = 12;

    public SesSmallRequest() {
        super(LENGTH);
    }

    public int requestLength() {
        return u16(REQUEST_LENGTH_OFFSET, 0x3FFF);
    }

    public SesSmallRequest requestLength(int value) {
        put16(REQUEST_LENGTH_OFFSET, 0x3FFF, value);
        return this;
    }

    public long bufferOffset() {
        return u64(BUFFER_OFFSET_OFFSET);
    }

    public SesSmallRequest bufferOffset(long value) {
        put64(BUFFER_OFFSET_OFFSET, value);
        return this;
    }
}
