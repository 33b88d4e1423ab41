package io.sluice.codec.uet;

/**
 * A NACK, which ends at byte 16, or a NACK_CCX.
 *
 * <pre>
 *   0 | prologue:9 | reserved:1 | marked:1 | retransmission:1 | rudi:1 | reserved:3 | code:8 | vendor code:8 |
 *   4 | psn:32 |
 *   8 | source pdc:16 | destination pdc:16 |
 *  12 | payload:32 |
 *  16 | ccx type:4 | ccx state:124 |
 * </pre>
 */
public final class PdsNack extends PdsHeader<PdsNack> {
    public static final int LENGTH = 16;

    public static final int CCX_LENGTH = 32;

    public static final int MARKED_OFFSET = 1;
    public static final int RETRANSMISSION_OFFSET = 1;
    public static final int RUDI_OFFSET = 1;
    public static final int CODE_OFFSET = 2;
    public static final int VENDOR_CODE_OFFSET = 3;
    public static final int PSN_OFFSET = 4;
    public static final int SOURCE_PDC_OFFSET = 8;
    public static final int DESTINATION_PDC_OFFSET = 10;
    public static final int PAYLOAD_OFFSET = 12;
    public static final int CCX_TYPE_OFFSET = 16;
    public static final int CCX_STATE_OFFSET = 16;

    public PdsNack() {
        super(LENGTH);
    }

    /** The request arrived marked CE. */
    public boolean marked() {
        return flag(MARKED_OFFSET, 0x20);
    }

    public PdsNack marked(boolean value) {
        putFlag(MARKED_OFFSET, 0x20, value);
        return this;
    }

    public boolean retransmission() {
        return flag(RETRANSMISSION_OFFSET, 0x10);
    }

    public PdsNack retransmission(boolean value) {
        putFlag(RETRANSMISSION_OFFSET, 0x10, value);
        return this;
    }

    /** It answers a RUDI request, and the PSN field holds the packet ID. */
    public boolean rudi() {
        return flag(RUDI_OFFSET, 0x08);
    }

    public PdsNack rudi(boolean value) {
        putFlag(RUDI_OFFSET, 0x08, value);
        return this;
    }

    /** See {@link NackCode}. */
    public int code() {
        return u8(CODE_OFFSET);
    }

    public PdsNack code(int value) {
        put8(CODE_OFFSET, value);
        return this;
    }

    public int vendorCode() {
        return u8(VENDOR_CODE_OFFSET);
    }

    public PdsNack vendorCode(int value) {
        put8(VENDOR_CODE_OFFSET, value);
        return this;
    }

    public int psn() {
        return u32(PSN_OFFSET);
    }

    public PdsNack psn(int value) {
        put32(PSN_OFFSET, value);
        return this;
    }

    public int sourcePdc() {
        return u16(SOURCE_PDC_OFFSET);
    }

    public PdsNack sourcePdc(int value) {
        put16(SOURCE_PDC_OFFSET, value);
        return this;
    }

    public int destinationPdc() {
        return u16(DESTINATION_PDC_OFFSET);
    }

    public PdsNack destinationPdc(int value) {
        put16(DESTINATION_PDC_OFFSET, value);
        return this;
    }

    /** On ROD the expected PSN, or the new start PSN. */
    public int payload() {
        return u32(PAYLOAD_OFFSET);
    }

    public PdsNack payload(int value) {
        put32(PAYLOAD_OFFSET, value);
        return this;
    }

    public int ccxType() {
        return u8(CCX_TYPE_OFFSET, 0xF0);
    }

    public PdsNack ccxType(int value) {
        put8(CCX_TYPE_OFFSET, 0xF0, value);
        return this;
    }

    @Override
    public int length() {
        return type() == Pds.NACK_CCX ? CCX_LENGTH : LENGTH;
    }
}
