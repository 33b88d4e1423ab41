package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * The IPv4 header (RFC 791). The view covers the fixed part; options follow it up to {@link #headerLength}.
 *
 * <pre>
 *   0 | version:4 | header words:4 | traffic class:8 | total length:16 |
 *   4 | identification:16 | reserved:1 | dont fragment:1 | more fragments:1 | fragment offset:13 |
 *   8 | ttl:8 | protocol:8 | checksum:16 |
 *  12 | source:32 |
 *  16 | destination:32 |
 * </pre>
 */
public final class Ipv4 extends Header {
    public static final int LENGTH = 20;

    public static final int VERSION = 4;

    public static final int VERSION_OFFSET = 0;
    public static final int HEADER_WORDS_OFFSET = 0;
    public static final int TRAFFIC_CLASS_OFFSET = 1;
    public static final int TOTAL_LENGTH_OFFSET = 2;
    public static final int IDENTIFICATION_OFFSET = 4;
    public static final int DONT_FRAGMENT_OFFSET = 6;
    public static final int MORE_FRAGMENTS_OFFSET = 6;
    public static final int FRAGMENT_OFFSET_OFFSET = 6;
    public static final int TTL_OFFSET = 8;
    public static final int PROTOCOL_OFFSET = 9;
    public static final int CHECKSUM_OFFSET = 10;
    public static final int SOURCE_OFFSET = 12;
    public static final int DESTINATION_OFFSET = 16;

    public Ipv4() {
        super(LENGTH);
    }

    public int version() {
        return u8(VERSION_OFFSET, 0xF0);
    }

    public Ipv4 version(int value) {
        put8(VERSION_OFFSET, 0xF0, value);
        return this;
    }

    public int headerWords() {
        return u8(HEADER_WORDS_OFFSET, 0x0F);
    }

    public Ipv4 headerWords(int value) {
        put8(HEADER_WORDS_OFFSET, 0x0F, value);
        return this;
    }

    /** DSCP in the high six bits, ECN in the low two. */
    public int trafficClass() {
        return u8(TRAFFIC_CLASS_OFFSET);
    }

    public Ipv4 trafficClass(int value) {
        put8(TRAFFIC_CLASS_OFFSET, value);
        return this;
    }

    public int totalLength() {
        return u16(TOTAL_LENGTH_OFFSET);
    }

    public Ipv4 totalLength(int value) {
        put16(TOTAL_LENGTH_OFFSET, value);
        return this;
    }

    public int identification() {
        return u16(IDENTIFICATION_OFFSET);
    }

    public Ipv4 identification(int value) {
        put16(IDENTIFICATION_OFFSET, value);
        return this;
    }

    public boolean dontFragment() {
        return flag(DONT_FRAGMENT_OFFSET, 0x40);
    }

    public Ipv4 dontFragment(boolean value) {
        putFlag(DONT_FRAGMENT_OFFSET, 0x40, value);
        return this;
    }

    public boolean moreFragments() {
        return flag(MORE_FRAGMENTS_OFFSET, 0x20);
    }

    public Ipv4 moreFragments(boolean value) {
        putFlag(MORE_FRAGMENTS_OFFSET, 0x20, value);
        return this;
    }

    /** In units of 8 bytes. */
    public int fragmentOffset() {
        return u16(FRAGMENT_OFFSET_OFFSET, 0x1FFF);
    }

    public Ipv4 fragmentOffset(int value) {
        put16(FRAGMENT_OFFSET_OFFSET, 0x1FFF, value);
        return this;
    }

    public int ttl() {
        return u8(TTL_OFFSET);
    }

    public Ipv4 ttl(int value) {
        put8(TTL_OFFSET, value);
        return this;
    }

    public int protocol() {
        return u8(PROTOCOL_OFFSET);
    }

    public Ipv4 protocol(int value) {
        put8(PROTOCOL_OFFSET, value);
        return this;
    }

    public int checksum() {
        return u16(CHECKSUM_OFFSET);
    }

    public Ipv4 checksum(int value) {
        put16(CHECKSUM_OFFSET, value);
        return this;
    }

    public int source() {
        return u32(SOURCE_OFFSET);
    }

    public Ipv4 source(int value) {
        put32(SOURCE_OFFSET, value);
        return this;
    }

    public int destination() {
        return u32(DESTINATION_OFFSET);
    }

    public Ipv4 destination(int value) {
        put32(DESTINATION_OFFSET, value);
        return this;
    }

    /** In bytes, with options. */
    public int headerLength() {
        return headerWords() * Integer.BYTES;
    }

    public boolean isFragment() {
        return moreFragments() || fragmentOffset() != 0;
    }

    /** False too if the header's length is impossible or passes the limit. */
    public boolean isChecksumValid() {
        int length = headerLength();
        return length >= LENGTH
                && length <= limit() - offset()
                && InternetChecksum.finish(InternetChecksum.sum(buffer(), offset(), length)) == 0;
    }

    /** Computes and stores the header checksum. */
    public Ipv4 updateChecksum() {
        checksum(0);
        return checksum(InternetChecksum.finish(InternetChecksum.sum(buffer(), offset(), headerLength())));
    }

    /** Takes one from a TTL above zero, and adjusts the checksum. */
    public Ipv4 decrementTtl() {
        int before = u16(TTL_OFFSET);
        int after = before - 0x100;
        put16(TTL_OFFSET, after);
        return checksum(InternetChecksum.update(checksum(), before, after));
    }

    /** The sum of the pseudo-header that a TCP or UDP checksum starts from. */
    public long pseudoHeaderSum(int protocol, int transportLength) {
        return InternetChecksum.pseudoHeaderIpv4(buffer(), offset(), protocol, transportLength);
    }
}
