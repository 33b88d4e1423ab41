package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * The TCP header (RFC 9293 section 3.1). The view covers the fixed part; options follow it up to {@link
 * #headerLength}.
 *
 * <pre>
 *   0 | source port:16 | destination port:16 |
 *   4 | sequence:32 |
 *   8 | acknowledgement:32 |
 *  12 | header words:4 | reserved:4 | flags:8 | window:16 |
 *  16 | checksum:16 | urgent pointer:16 |
 * </pre>
 */
public final class Tcp extends Header {
    public static final int LENGTH = 20;

    public static final int FIN = 0x01;
    public static final int SYN = 0x02;
    public static final int RST = 0x04;
    public static final int PSH = 0x08;
    public static final int ACK = 0x10;
    public static final int URG = 0x20;
    public static final int ECE = 0x40;
    public static final int CWR = 0x80;

    public static final int SOURCE_PORT_OFFSET = 0;
    public static final int DESTINATION_PORT_OFFSET = 2;
    public static final int SEQUENCE_OFFSET = 4;
    public static final int ACKNOWLEDGEMENT_OFFSET = 8;
    public static final int HEADER_WORDS_OFFSET = 12;
    public static final int FLAGS_OFFSET = 13;
    public static final int WINDOW_OFFSET = 14;
    public static final int CHECKSUM_OFFSET = 16;
    public static final int URGENT_POINTER_OFFSET = 18;

    public Tcp() {
        super(LENGTH);
    }

    public int sourcePort() {
        return u16(SOURCE_PORT_OFFSET);
    }

    public Tcp sourcePort(int value) {
        put16(SOURCE_PORT_OFFSET, value);
        return this;
    }

    public int destinationPort() {
        return u16(DESTINATION_PORT_OFFSET);
    }

    public Tcp destinationPort(int value) {
        put16(DESTINATION_PORT_OFFSET, value);
        return this;
    }

    public int sequence() {
        return u32(SEQUENCE_OFFSET);
    }

    public Tcp sequence(int value) {
        put32(SEQUENCE_OFFSET, value);
        return this;
    }

    public int acknowledgement() {
        return u32(ACKNOWLEDGEMENT_OFFSET);
    }

    public Tcp acknowledgement(int value) {
        put32(ACKNOWLEDGEMENT_OFFSET, value);
        return this;
    }

    public int headerWords() {
        return u8(HEADER_WORDS_OFFSET, 0xF0);
    }

    public Tcp headerWords(int value) {
        put8(HEADER_WORDS_OFFSET, 0xF0, value);
        return this;
    }

    public int flags() {
        return u8(FLAGS_OFFSET);
    }

    public Tcp flags(int value) {
        put8(FLAGS_OFFSET, value);
        return this;
    }

    public int window() {
        return u16(WINDOW_OFFSET);
    }

    public Tcp window(int value) {
        put16(WINDOW_OFFSET, value);
        return this;
    }

    public int checksum() {
        return u16(CHECKSUM_OFFSET);
    }

    public Tcp checksum(int value) {
        put16(CHECKSUM_OFFSET, value);
        return this;
    }

    public int urgentPointer() {
        return u16(URGENT_POINTER_OFFSET);
    }

    public Tcp urgentPointer(int value) {
        put16(URGENT_POINTER_OFFSET, value);
        return this;
    }

    /** In bytes, with options. */
    public int headerLength() {
        return headerWords() * Integer.BYTES;
    }

    /** Computes and stores the checksum of a segment of this many bytes, header included. */
    public Tcp updateChecksum(long pseudoHeaderSum, int segmentLength) {
        checksum(0);
        return checksum(
                InternetChecksum.finish(pseudoHeaderSum + InternetChecksum.sum(buffer(), offset(), segmentLength)));
    }
}
