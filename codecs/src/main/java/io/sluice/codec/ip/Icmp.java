package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * The header of ICMP (RFC 792) and ICMPv6 (RFC 4443). Echo messages split the last word into identifier and sequence.
 *
 * <pre>
 *   0 | type:8 | code:8 | checksum:16 |
 *   4 | rest:32 |
 * </pre>
 */
public final class Icmp extends Header {
    public static final int LENGTH = 8;

    public static final int ECHO_REPLY = 0;
    public static final int UNREACHABLE = 3;
    public static final int ECHO_REQUEST = 8;
    public static final int TIME_EXCEEDED = 11;

    public static final int V6_UNREACHABLE = 1;
    public static final int V6_PACKET_TOO_BIG = 2;
    public static final int V6_TIME_EXCEEDED = 3;
    public static final int V6_ECHO_REQUEST = 128;
    public static final int V6_ECHO_REPLY = 129;
    public static final int V6_NEIGHBOUR_SOLICITATION = 135;
    public static final int V6_NEIGHBOUR_ADVERTISEMENT = 136;

    public static final int TYPE_OFFSET = 0;
    public static final int CODE_OFFSET = 1;
    public static final int CHECKSUM_OFFSET = 2;
    public static final int REST_OFFSET = 4;
    public static final int IDENTIFIER_OFFSET = 4;
    public static final int SEQUENCE_OFFSET = 6;

    public Icmp() {
        super(LENGTH);
    }

    public int type() {
        return u8(TYPE_OFFSET);
    }

    public Icmp type(int value) {
        put8(TYPE_OFFSET, value);
        return this;
    }

    public int code() {
        return u8(CODE_OFFSET);
    }

    public Icmp code(int value) {
        put8(CODE_OFFSET, value);
        return this;
    }

    public int checksum() {
        return u16(CHECKSUM_OFFSET);
    }

    public Icmp checksum(int value) {
        put16(CHECKSUM_OFFSET, value);
        return this;
    }

    /** The word whose meaning depends on the type, such as the MTU of "packet too big". */
    public int rest() {
        return u32(REST_OFFSET);
    }

    public Icmp rest(int value) {
        put32(REST_OFFSET, value);
        return this;
    }

    public int identifier() {
        return u16(IDENTIFIER_OFFSET);
    }

    public Icmp identifier(int value) {
        put16(IDENTIFIER_OFFSET, value);
        return this;
    }

    public int sequence() {
        return u16(SEQUENCE_OFFSET);
    }

    public Icmp sequence(int value) {
        put16(SEQUENCE_OFFSET, value);
        return this;
    }

    /** Computes and stores the checksum of a message of this many bytes. Over IPv4 the pseudo-header's sum is 0. */
    public Icmp updateChecksum(long pseudoHeaderSum, int messageLength) {
        checksum(0);
        return checksum(checksumOf(pseudoHeaderSum, messageLength));
    }

    public boolean isChecksumValid(long pseudoHeaderSum, int messageLength) {
        return checksumOf(pseudoHeaderSum, messageLength) == 0;
    }

    private int checksumOf(long pseudoHeaderSum, int messageLength) {
        return InternetChecksum.finish(pseudoHeaderSum + InternetChecksum.sum(buffer(), offset(), messageLength));
    }
}
