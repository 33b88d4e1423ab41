package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * The UDP header (RFC 768).
 *
 * <pre>
 *   0 | source port:16 | destination port:16 |
 *   4 | datagram length:16 | checksum:16 |
 * </pre>
 */
public final class Udp extends Header {
    public static final int LENGTH = 8;

    public static final int PORT_VXLAN = 4789;
    public static final int PORT_ROCE = 4791;
    public static final int PORT_UET = 4793;

    public static final int SOURCE_PORT_OFFSET = 0;
    public static final int DESTINATION_PORT_OFFSET = 2;
    public static final int DATAGRAM_LENGTH_OFFSET = 4;
    public static final int CHECKSUM_OFFSET = 6;

    public Udp() {
        super(LENGTH);
    }

    public int sourcePort() {
        return u16(SOURCE_PORT_OFFSET);
    }

    public Udp sourcePort(int value) {
        put16(SOURCE_PORT_OFFSET, value);
        return this;
    }

    public int destinationPort() {
        return u16(DESTINATION_PORT_OFFSET);
    }

    public Udp destinationPort(int value) {
        put16(DESTINATION_PORT_OFFSET, value);
        return this;
    }

    /** Header and payload, in bytes. */
    public int datagramLength() {
        return u16(DATAGRAM_LENGTH_OFFSET);
    }

    public Udp datagramLength(int value) {
        put16(DATAGRAM_LENGTH_OFFSET, value);
        return this;
    }

    /** Zero means that there is none. */
    public int checksum() {
        return u16(CHECKSUM_OFFSET);
    }

    public Udp checksum(int value) {
        put16(CHECKSUM_OFFSET, value);
        return this;
    }

    /** Computes and stores the checksum of the whole datagram, whose length must be set. */
    public Udp updateChecksum(long pseudoHeaderSum) {
        checksum(0);
        int value =
                InternetChecksum.finish(pseudoHeaderSum + InternetChecksum.sum(buffer(), offset(), datagramLength()));
        return checksum(value == 0 ? 0xFFFF : value);
    }
}
