package io.sluice.codec.uet;

/**
 * A RUDI request or response. Only a response says whether its request was marked.
 *
 * <pre>
 *   0 | prologue:9 | reserved:1 | marked:1 | retransmission:1 | reserved:4 | reserved:16 |
 *   4 | packet id:32 |
 * </pre>
 */
public final class PdsRudi extends PdsHeader<PdsRudi> {
    public static final int LENGTH = 8;

    public static final int MARKED_OFFSET = 1;
    public static final int RETRANSMISSION_OFFSET = 1;
    public static final int PACKET_ID_OFFSET = 4;

    public PdsRudi() {
        super(LENGTH);
    }

    public boolean marked() {
        return flag(MARKED_OFFSET, 0x20);
    }

    public PdsRudi marked(boolean value) {
        putFlag(MARKED_OFFSET, 0x20, value);
        return this;
    }

    public boolean retransmission() {
        return flag(RETRANSMISSION_OFFSET, 0x10);
    }

    public PdsRudi retransmission(boolean value) {
        putFlag(RETRANSMISSION_OFFSET, 0x10, value);
        return this;
    }

    public int packetId() {
        return u32(PACKET_ID_OFFSET);
    }

    public PdsRudi packetId(int value) {
        put32(PACKET_ID_OFFSET, value);
        return this;
    }
}
