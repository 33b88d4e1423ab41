package io.sluice.codec.ethernet;

import io.sluice.codec.Header;

/**
 * The Ethernet II header (IEEE 802.3 clause 3). In a tagged frame a {@link VlanTag} starts at the EtherType.
 *
 * <pre>
 *   0 | destination:48 | source:48 |
 *  12 | ether type:16 |
 * </pre>
 */
public final class Ethernet extends Header {
    public static final int LENGTH = 14;

    /** The shortest frame on a wire, without its FCS. */
    public static final int MIN_FRAME_LENGTH = 60;

    public static final int FCS_LENGTH = 4;

    public static final int TYPE_IPV4 = 0x0800;
    public static final int TYPE_ARP = 0x0806;
    public static final int TYPE_VLAN = 0x8100;
    public static final int TYPE_IPV6 = 0x86DD;
    public static final int TYPE_MAC_CONTROL = 0x8808;
    public static final int TYPE_SERVICE_VLAN = 0x88A8;
    public static final int TYPE_LLDP = 0x88CC;
    public static final int TYPE_ROCE_V1 = 0x8915;

    public static final int DESTINATION_OFFSET = 0;
    public static final int SOURCE_OFFSET = 6;
    public static final int ETHER_TYPE_OFFSET = 12;

    public Ethernet() {
        super(LENGTH);
    }

    public long destination() {
        return u48(DESTINATION_OFFSET);
    }

    public Ethernet destination(long value) {
        put48(DESTINATION_OFFSET, value);
        return this;
    }

    public long source() {
        return u48(SOURCE_OFFSET);
    }

    public Ethernet source(long value) {
        put48(SOURCE_OFFSET, value);
        return this;
    }

    public int etherType() {
        return u16(ETHER_TYPE_OFFSET);
    }

    public Ethernet etherType(int value) {
        put16(ETHER_TYPE_OFFSET, value);
        return this;
    }
}
