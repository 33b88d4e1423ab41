package io.sluice.codec.uet;

/**
 * The medium SES request, a message of one packet.
 *
 * <pre>
 *   0 | common:16 | reserved:2 | request length:14 |
 *   4 | common:64 |
 *  12 | buffer offset:64 |
 *  20 | initiator:32 |
 *  24 | match bits:64 |
 * </pre>
 */
public final class SesMediumRequest extends SesRequestHeader<SesMediumRequest> {
    public static final int LENGTH = 32;

    public static final int REQUEST_LENGTH_OFFSET = 2;
    public static final int BUFFER_OFFSET_OFFSET = 12;
    public static final int INITIATOR_OFFSET = 20;
    public static final int MATCH_BITS_OFFSET = 24;
    public static final int HEADER_DATA_OFFSET = 12;

    public SesMediumRequest() {
        super(LENGTH);
    }

    public int requestLength() {
        return u16(REQUEST_LENGTH_OFFSET, 0x3FFF);
    }

    public SesMediumRequest requestLength(int value) {
        put16(REQUEST_LENGTH_OFFSET, 0x3FFF, value);
        return this;
    }

    public long bufferOffset() {
        return u64(BUFFER_OFFSET_OFFSET);
    }

    public SesMediumRequest bufferOffset(long value) {
        put64(BUFFER_OFFSET_OFFSET, value);
        return this;
    }

    public int initiator() {
        return u32(INITIATOR_OFFSET);
    }

    public SesMediumRequest initiator(int value) {
        put32(INITIATOR_OFFSET, value);
        return this;
    }

    public long matchBits() {
        return u64(MATCH_BITS_OFFSET);
    }

    public SesMediumRequest matchBits(long value) {
        put64(MATCH_BITS_OFFSET, value);
        return this;
    }

    /** In place of the buffer offset, if the flag says that it is valid. */
    public long headerData() {
        return u64(HEADER_DATA_OFFSET);
    }

    public SesMediumRequest headerData(long value) {
        put64(HEADER_DATA_OFFSET, value);
        return this;
    }
}
