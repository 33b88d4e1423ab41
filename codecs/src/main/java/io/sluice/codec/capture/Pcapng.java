package io.sluice.codec.capture;

import org.agrona.BitUtil;

/**
 * The numbers of the pcapng format.
 *
 * <pre>
 * block   | type:32 | length:32 | body, padded to 4 bytes | options | length:32 |
 * option  | code:16 | length:16 | value, padded to 4 bytes |
 * </pre>
 */
final class Pcapng {
    static final int SECTION_HEADER = 0x0A0D_0D0A;
    static final int INTERFACE = 1;
    static final int OBSOLETE_PACKET = 2;
    static final int SIMPLE_PACKET = 3;
    static final int ENHANCED_PACKET = 6;
    static final int CUSTOM = 0x0000_0BAD;
    static final int CUSTOM_NOT_TO_COPY = 0x4000_0BAD;

    static final int BYTE_ORDER_MAGIC = 0x1A2B_3C4D;
    static final int MAJOR_VERSION = 1;

    static final int END_OF_OPTIONS = 0;
    static final int COMMENT = 1;
    static final int PACKET_FLAGS = 2;
    static final int INTERFACE_NAME = 2;
    static final int TIME_RESOLUTION = 9;
    static final int FCS_LENGTH = 13;
    static final int TIME_OFFSET = 14;

    static final int OPTION_HEADER_LENGTH = 4;
    static final int TRAILER_LENGTH = 4;

    private Pcapng() {}

    static int padded(int length) {
        return BitUtil.align(length, Integer.BYTES);
    }
}
