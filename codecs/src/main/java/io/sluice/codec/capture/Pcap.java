package io.sluice.codec.capture;

/** The numbers of the pcap format. */
final class Pcap {
    static final int MICROSECOND_MAGIC = 0xA1B2_C3D4;
    static final int NANOSECOND_MAGIC = 0xA1B2_3C4D;
    static final int MAJOR_VERSION = 2;
    static final int MINOR_VERSION = 4;
    static final int FILE_HEADER_LENGTH = 24;
    static final int RECORD_HEADER_LENGTH = 16;

    private Pcap() {}

    static boolean isMagic(int word) {
        return word == MICROSECOND_MAGIC || word == NANOSECOND_MAGIC;
    }
}
