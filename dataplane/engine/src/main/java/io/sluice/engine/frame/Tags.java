package io.sluice.engine.frame;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.VlanTag;

/** Reads and changes a frame's outer VLAN tag. An inner tag is payload. */
public final class Tags {
    private static final int TCI_OFFSET = Ethernet.ETHER_TYPE_OFFSET + VlanTag.TCI_OFFSET;
    private static final int VLAN_MASK = 0xFFF;
    private static final int PCP_SHIFT = 13;

    private Tags() {}

    public static boolean isTagged(Frame frame) {
        return frame.layout().tagCount() > 0;
    }

    /** 0 if it is untagged, or tagged for its priority alone. */
    public static int vlan(Frame frame) {
        return isTagged(frame) ? tci(frame) & VLAN_MASK : 0;
    }

    public static int pcp(Frame tagged) {
        return tci(tagged) >>> PCP_SHIFT;
    }

    public static void setPcp(Frame tagged, int pcp) {
        setTci(tagged, (tci(tagged) & ~(7 << PCP_SHIFT)) | pcp << PCP_SHIFT);
    }

    /** Puts it in this VLAN. If it has no tag it gets one, with its priority as the PCP. */
    public static void tag(Frame frame, int vlan) {
        if (isTagged(frame)) {
            setTci(frame, (tci(frame) & ~VLAN_MASK) | vlan);
            return;
        }
        moveAddresses(frame, 1);
        frame.buffer().putShort(frame.offset() + Ethernet.ETHER_TYPE_OFFSET, (short) Ethernet.TYPE_VLAN, BIG_ENDIAN);
        setTci(frame, frame.priority() << PCP_SHIFT | vlan);
    }

    public static void untag(Frame frame) {
        if (isTagged(frame)) {
            moveAddresses(frame, -1);
        }
    }

    private static void moveAddresses(Frame frame, int tags) {
        long destination = Fields.destinationMac(frame);
        long source = Fields.sourceMac(frame);
        frame.shiftByTags(tags);
        Fields.setMacs(frame, destination, source);
    }

    private static int tci(Frame frame) {
        return frame.buffer().getShort(frame.offset() + TCI_OFFSET, BIG_ENDIAN) & 0xFFFF;
    }

    private static void setTci(Frame frame, int tci) {
        frame.buffer().putShort(frame.offset() + TCI_OFFSET, (short) tci, BIG_ENDIAN);
    }
}
