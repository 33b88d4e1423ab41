package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * The fixed IPv6 header (RFC 8200 section 3).
 *
 * <pre>
 *   0 | version:4 | traffic class:8 | flow label:20 |
 *   4 | payload length:16 | next header:8 | hop limit:8 |
 *   8 | source:128 |
 *  24 | destination:128 |
 * </pre>
 */
public final class Ipv6 extends Header {
    public static final int LENGTH = 40;

    public static final int VERSION = 6;

    public static final int VERSION_OFFSET = 0;
    public static final int TRAFFIC_CLASS_OFFSET = 0;
    public static final int FLOW_LABEL_OFFSET = 0;
    public static final int PAYLOAD_LENGTH_OFFSET = 4;
    public static final int NEXT_HEADER_OFFSET = 6;
    public static final int HOP_LIMIT_OFFSET = 7;
    public static final int SOURCE_OFFSET = 8;
    public static final int DESTINATION_OFFSET = 24;

    public Ipv6() {
        super(LENGTH);
    }

    public int version() {
        return u8(VERSION_OFFSET, 0xF0);
    }

    public Ipv6 version(int value) {
        put8(VERSION_OFFSET, 0xF0, value);
        return this;
    }

    /** DSCP in the high six bits, ECN in the low two. */
    public int trafficClass() {
        return u16(TRAFFIC_CLASS_OFFSET, 0x0FF0);
    }

    public Ipv6 trafficClass(int value) {
        put16(TRAFFIC_CLASS_OFFSET, 0x0FF0, value);
        return this;
    }

    public int flowLabel() {
        return u32(FLOW_LABEL_OFFSET, 0x000FFFFF);
    }

    public Ipv6 flowLabel(int value) {
        put32(FLOW_LABEL_OFFSET, 0x000FFFFF, value);
        return this;
    }

    /** Extension headers count as payload. */
    public int payloadLength() {
        return u16(PAYLOAD_LENGTH_OFFSET);
    }

    public Ipv6 payloadLength(int value) {
        put16(PAYLOAD_LENGTH_OFFSET, value);
        return this;
    }

    public int nextHeader() {
        return u8(NEXT_HEADER_OFFSET);
    }

    public Ipv6 nextHeader(int value) {
        put8(NEXT_HEADER_OFFSET, value);
        return this;
    }

    public int hopLimit() {
        return u8(HOP_LIMIT_OFFSET);
    }

    public Ipv6 hopLimit(int value) {
        put8(HOP_LIMIT_OFFSET, value);
        return this;
    }

    public long sourceHigh() {
        return u64(SOURCE_OFFSET);
    }

    public long sourceLow() {
        return u64(SOURCE_OFFSET + Long.BYTES);
    }

    public Ipv6 source(long high, long low) {
        put64(SOURCE_OFFSET, high);
        put64(SOURCE_OFFSET + Long.BYTES, low);
        return this;
    }

    public long destinationHigh() {
        return u64(DESTINATION_OFFSET);
    }

    public long destinationLow() {
        return u64(DESTINATION_OFFSET + Long.BYTES);
    }

    public Ipv6 destination(long high, long low) {
        put64(DESTINATION_OFFSET, high);
        put64(DESTINATION_OFFSET + Long.BYTES, low);
        return this;
    }

    /** The sum of the pseudo-header that a TCP, UDP or ICMPv6 checksum starts from. */
    public long pseudoHeaderSum(int protocol, int transportLength) {
        return InternetChecksum.pseudoHeaderIpv6(buffer(), offset(), protocol, transportLength);
    }
}
