package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * Neighbour solicitation and advertisement (RFC 4861 sections 4.3 and 4.4), from the ICMPv6 type on. Options run to
 * the limit given to {@link #wrap}. {@link Icmp} does the checksum.
 *
 * <pre>
 *   0 | type:8 | code:8 | checksum:16 |
 *   4 | router:1 | solicited:1 | override:1 | reserved:29 |
 *   8 | target:128 |
 *  24 | options: type:8 | length in 8 bytes:8 | value |
 * </pre>
 */
public final class NeighbourDiscovery extends Header {
    public static final int LENGTH = 24;

    public static final int SOLICITATION = Icmp.V6_NEIGHBOUR_SOLICITATION;
    public static final int ADVERTISEMENT = Icmp.V6_NEIGHBOUR_ADVERTISEMENT;

    /** Any other hop limit shows that the message has crossed a router. */
    public static final int HOP_LIMIT = 255;

    public static final int SOURCE_LINK_LAYER = 1;
    public static final int TARGET_LINK_LAYER = 2;
    public static final int LINK_LAYER_OPTION_LENGTH = 8;

    public static final long NO_ADDRESS = -1;

    /** The high half of every solicited-node group, ff02::1:ffxx:xxxx. */
    public static final long SOLICITED_NODE_HIGH = 0xFF02_0000_0000_0000L;

    private static final int OPTION_UNIT = 8;

    public static final int TYPE_OFFSET = 0;
    public static final int CODE_OFFSET = 1;
    public static final int CHECKSUM_OFFSET = 2;
    public static final int ROUTER_OFFSET = 4;
    public static final int SOLICITED_OFFSET = 4;
    public static final int OVERRIDE_OFFSET = 4;
    public static final int TARGET_OFFSET = 8;

    public NeighbourDiscovery() {
        super(LENGTH);
    }

    public int type() {
        return u8(TYPE_OFFSET);
    }

    public NeighbourDiscovery type(int value) {
        put8(TYPE_OFFSET, value);
        return this;
    }

    public int code() {
        return u8(CODE_OFFSET);
    }

    public NeighbourDiscovery code(int value) {
        put8(CODE_OFFSET, value);
        return this;
    }

    public boolean router() {
        return flag(ROUTER_OFFSET, 0x80);
    }

    public NeighbourDiscovery router(boolean value) {
        putFlag(ROUTER_OFFSET, 0x80, value);
        return this;
    }

    public boolean solicited() {
        return flag(SOLICITED_OFFSET, 0x40);
    }

    public NeighbourDiscovery solicited(boolean value) {
        putFlag(SOLICITED_OFFSET, 0x40, value);
        return this;
    }

    public boolean override() {
        return flag(OVERRIDE_OFFSET, 0x20);
    }

    public NeighbourDiscovery override(boolean value) {
        putFlag(OVERRIDE_OFFSET, 0x20, value);
        return this;
    }

    public long targetHigh() {
        return u64(TARGET_OFFSET);
    }

    public long targetLow() {
        return u64(TARGET_OFFSET + Long.BYTES);
    }

    public NeighbourDiscovery target(long high, long low) {
        put64(TARGET_OFFSET, high);
        put64(TARGET_OFFSET + Long.BYTES, low);
        return this;
    }

    /** The low half of the group to which a solicitation for this target goes. */
    public static long solicitedNodeLow(long targetLow) {
        return 0x1_FF00_0000L | (targetLow & 0xFF_FFFF);
    }

    /** The MAC address in the first option of this type, or {@link #NO_ADDRESS}. A malformed option ends the search. */
    public long linkLayerAddress(int optionType) {
        int end = limit() - offset();
        int at = LENGTH;
        while (end - at >= OPTION_UNIT && u8(at + 1) != 0) {
            int length = u8(at + 1) * OPTION_UNIT;
            if (u8(at) == optionType && length == LINK_LAYER_OPTION_LENGTH) {
                return u48(at + 2);
            }
            at += length;
        }
        return NO_ADDRESS;
    }

    /** Writes the first option, which adds {@link #LINK_LAYER_OPTION_LENGTH} to the message. */
    public NeighbourDiscovery linkLayerAddress(int optionType, long mac) {
        put8(LENGTH, optionType);
        put8(LENGTH + 1, LINK_LAYER_OPTION_LENGTH / OPTION_UNIT);
        put48(LENGTH + 2, mac);
        return this;
    }
}
