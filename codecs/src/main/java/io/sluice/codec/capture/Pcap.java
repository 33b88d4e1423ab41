package io.sluice.codec.capture;

/** The numbers of the pcap format. */
final class Pcap {
    static final int MICROSECOND_MAGIC = 0xA1B2_C3D4;
    static final int NANOSECOND_MAGIC = 0xA1B2_3C4D;
    static final int MAJOR_VERSION = 2;
    static final int MINOR_VERSION = 4;
    static final int FILE_HEADER_LENGTH = 24;
    static final int RECORD_HEADER_LENGTH = 16;

    /** In the word of the link type: the FCS's length is given, and is two 16-bit words. */
    static final int FOUR_BYTE_FCS = 0x2400_0000;

    private Pcap() {}

    static boolean isMagic(int word) {
        return word == MICROSECOND_MAGIC || word == NANOSECOND_MAGIC;
    }
}
