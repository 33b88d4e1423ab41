package io.sluice.codec.ethernet;

import io.sluice.codec.Header;

/**
 * A VLAN tag (IEEE 802.1Q clause 9), from its TPID on. The first is at byte 12 of a frame; an EtherType follows the
 * last.
 *
 * <pre>
 *   0 | tpid:16 | priority:3 | drop eligible:1 | vlan id:12 |
 * </pre>
 */
public final class VlanTag extends Header {
    public static final int LENGTH = 4;

    public static final int TPID_OFFSET = 0;
    public static final int PRIORITY_OFFSET = 2;
    public static final int DROP_ELIGIBLE_OFFSET = 2;
    public static final int VLAN_ID_OFFSET = 2;
    public static final int TCI_OFFSET = 2;

    public VlanTag() {
        super(LENGTH);
    }

    public int tpid() {
        return u16(TPID_OFFSET);
    }

    public VlanTag tpid(int value) {
        put16(TPID_OFFSET, value);
        return this;
    }

    public int priority() {
        return u8(PRIORITY_OFFSET, 0xE0);
    }

    public VlanTag priority(int value) {
        put8(PRIORITY_OFFSET, 0xE0, value);
        return this;
    }

    public boolean dropEligible() {
        return flag(DROP_ELIGIBLE_OFFSET, 0x10);
    }

    public VlanTag dropEligible(boolean value) {
        putFlag(DROP_ELIGIBLE_OFFSET, 0x10, value);
        return this;
    }

    public int vlanId() {
        return u16(VLAN_ID_OFFSET, 0x0FFF);
    }

    public VlanTag vlanId(int value) {
        put16(VLAN_ID_OFFSET, 0x0FFF, value);
        return this;
    }

    /** Priority, drop eligibility and VLAN ID together. */
    public int tci() {
        return u16(TCI_OFFSET);
    }

    public VlanTag tci(int value) {
        put16(TCI_OFFSET, value);
        return this;
    }

    /** Whether this EtherType starts a customer (0x8100) or service (0x88A8) tag. */
    public static boolean isTag(int etherType) {
        return etherType == Ethernet.TYPE_VLAN || etherType == Ethernet.TYPE_SERVICE_VLAN;
    }
}
