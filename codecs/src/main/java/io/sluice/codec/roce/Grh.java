package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The global route header, which RoCEv1 has in place of IP and UDP. It is shaped like IPv6.
 *
 * <pre>
 *   0 | version:4 | traffic class:8 | flow label:20 |
 *   4 | payload length:16 | next header:8 | hop limit:8 |
 *   8 | source gid:128 |
 *  24 | destination gid:128 |
 * </pre>
 */
public final class Grh extends Header {
    public static final int LENGTH = 40;

    public static final int VERSION = 6;
    public static final int NEXT_HEADER_BTH = 0x1B;

    public static final int VERSION_OFFSET = 0;
    public static final int TRAFFIC_CLASS_OFFSET = 0;
    public static final int FLOW_LABEL_OFFSET = 0;
    public static final int PAYLOAD_LENGTH_OFFSET = 4;
    public static final int NEXT_HEADER_OFFSET = 6;
    public static final int HOP_LIMIT_OFFSET = 7;
    public static final int SOURCE_GID_OFFSET = 8;
    public static final int DESTINATION_GID_OFFSET = 24;

    public Grh() {
        super(LENGTH);
    }

    public int version() {
        return u8(VERSION_OFFSET, 0xF0);
    }

    public Grh version(int value) {
        put8(VERSION_OFFSET, 0xF0, value);
        return this;
    }

    public int trafficClass() {
        return u16(TRAFFIC_CLASS_OFFSET, 0x0FF0);
    }

    public Grh trafficClass(int value) {
        put16(TRAFFIC_CLASS_OFFSET, 0x0FF0, value);
        return this;
    }

    public int flowLabel() {
        return u32(FLOW_LABEL_OFFSET, 0x000FFFFF);
    }

    public Grh flowLabel(int value) {
        put32(FLOW_LABEL_OFFSET, 0x000FFFFF, value);
        return this;
    }

    /** From the BTH through the ICRC. */
    public int payloadLength() {
        return u16(PAYLOAD_LENGTH_OFFSET);
    }

    public Grh payloadLength(int value) {
        put16(PAYLOAD_LENGTH_OFFSET, value);
        return this;
    }

    public int nextHeader() {
        return u8(NEXT_HEADER_OFFSET);
    }

    public Grh nextHeader(int value) {
        put8(NEXT_HEADER_OFFSET, value);
        return this;
    }

    public int hopLimit() {
        return u8(HOP_LIMIT_OFFSET);
    }

    public Grh hopLimit(int value) {
        put8(HOP_LIMIT_OFFSET, value);
        return this;
    }

    public long sourceGidHigh() {
        return u64(SOURCE_GID_OFFSET);
    }

    public long sourceGidLow() {
        return u64(SOURCE_GID_OFFSET + Long.BYTES);
    }

    public Grh sourceGid(long high, long low) {
        put64(SOURCE_GID_OFFSET, high);
        put64(SOURCE_GID_OFFSET + Long.BYTES, low);
        return this;
    }

    public long destinationGidHigh() {
        return u64(DESTINATION_GID_OFFSET);
    }

    public long destinationGidLow() {
        return u64(DESTINATION_GID_OFFSET + Long.BYTES);
    }

    public Grh destinationGid(long high, long low) {
        put64(DESTINATION_GID_OFFSET, high);
        put64(DESTINATION_GID_OFFSET + Long.BYTES, low);
        return this;
    }
}
