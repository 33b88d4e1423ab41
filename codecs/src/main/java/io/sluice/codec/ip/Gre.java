package io.sluice.codec.ip;

/**
 * Generic routing encapsulation (RFC 2784 and 2890). Each optional word is there if its flag is set.
 *
 * <pre>
 *  0 | checksum:1 routing:1 key:1 sequence:1 reserved:9 version:3 | protocol:16 |
 *    | checksum:16 reserved:16 | key:32 | sequence:32 |
 * </pre>
 */
public final class Gre {
    public static final int LENGTH = 4;

    public static final int HAS_CHECKSUM = 0x8000;
    public static final int HAS_ROUTING = 0x4000;
    public static final int HAS_KEY = 0x2000;
    public static final int HAS_SEQUENCE = 0x1000;
    public static final int VERSION_MASK = 0x0007;

    /** The protocol of a whole Ethernet frame. Other protocols are EtherTypes. */
    public static final int BRIDGED_ETHERNET = 0x6558;

    public static final int FLAGS_OFFSET = 0;
    public static final int PROTOCOL_OFFSET = 2;
    public static final int CHECKSUM_OFFSET = 4;

    private Gre() {}
}
