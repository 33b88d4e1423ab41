package io.sluice.codec.uet;

/**
 * A RUD or ROD request. Only the types with congestion control state have the last word.
 *
 * <pre>
 *   0 | prologue:9 | reserved:2 | retransmission:1 | ack request:1 | syn:1 | reserved:2 | clear psn offset:16 |
 *   4 | psn:32 |
 *   8 | source pdc:16 | destination pdc:16 |
 *  12 | ccc id:8 | credit target:24 |
 * with SYN, bytes 10-11: | use reserved pdc:1 | reserved:3 | start psn offset:12 |
 * </pre>
 */
public final class PdsRequest extends PdsHeader<PdsRequest> {
    public static final int LENGTH = 12;

    public static final int CC_LENGTH = 16;

    public static final int RETRANSMISSION_OFFSET = 1;
    public static final int ACK_REQUEST_OFFSET = 1;
    public static final int SYN_OFFSET = 1;
    public static final int CLEAR_PSN_OFFSET_OFFSET = 2;
    public static final int PSN_OFFSET = 4;
    public static final int SOURCE_PDC_OFFSET = 8;
    public static final int DESTINATION_PDC_OFFSET = 10;
    public static final int CCC_ID_OFFSET = 12;
    public static final int CREDIT_TARGET_OFFSET = 12;
    public static final int USE_RESERVED_PDC_OFFSET = 10;
    public static final int START_PSN_OFFSET_OFFSET = 10;

    public PdsRequest() {
        super(LENGTH);
    }

    public boolean retransmission() {
        return flag(RETRANSMISSION_OFFSET, 0x10);
    }

    public PdsRequest retransmission(boolean value) {
        putFlag(RETRANSMISSION_OFFSET, 0x10, value);
        return this;
    }

    public boolean ackRequest() {
        return flag(ACK_REQUEST_OFFSET, 0x08);
    }

    public PdsRequest ackRequest(boolean value) {
        putFlag(ACK_REQUEST_OFFSET, 0x08, value);
        return this;
    }

    /** The PDC is not confirmed yet, so its ID at the destination is unknown. */
    public boolean syn() {
        return flag(SYN_OFFSET, 0x04);
    }

    public PdsRequest syn(boolean value) {
        putFlag(SYN_OFFSET, 0x04, value);
        return this;
    }

    /** Signed: the clear PSN less the PSN. */
    public int clearPsnOffset() {
        return (short) u16(CLEAR_PSN_OFFSET_OFFSET);
    }

    public PdsRequest clearPsnOffset(int value) {
        put16(CLEAR_PSN_OFFSET_OFFSET, value);
        return this;
    }

    public int psn() {
        return u32(PSN_OFFSET);
    }

    public PdsRequest psn(int value) {
        put32(PSN_OFFSET, value);
        return this;
    }

    public int sourcePdc() {
        return u16(SOURCE_PDC_OFFSET);
    }

    public PdsRequest sourcePdc(int value) {
        put16(SOURCE_PDC_OFFSET, value);
        return this;
    }

    public int destinationPdc() {
        return u16(DESTINATION_PDC_OFFSET);
    }

    public PdsRequest destinationPdc(int value) {
        put16(DESTINATION_PDC_OFFSET, value);
        return this;
    }

    public int cccId() {
        return u8(CCC_ID_OFFSET);
    }

    public PdsRequest cccId(int value) {
        put8(CCC_ID_OFFSET, value);
        return this;
    }

    /** Cumulative, in units of 256 bytes. */
    public int creditTarget() {
        return u32(CREDIT_TARGET_OFFSET, 0x00FFFFFF);
    }

    public PdsRequest creditTarget(int value) {
        put32(CREDIT_TARGET_OFFSET, 0x00FFFFFF, value);
        return this;
    }

    public boolean useReservedPdc() {
        return flag(USE_RESERVED_PDC_OFFSET, 0x80);
    }

    public PdsRequest useReservedPdc(boolean value) {
        putFlag(USE_RESERVED_PDC_OFFSET, 0x80, value);
        return this;
    }

    /** With SYN, in place of the destination PDC: the PSN less the first PSN of the PDC. */
    public int startPsnOffset() {
        return u16(START_PSN_OFFSET_OFFSET, 0x0FFF);
    }

    public PdsRequest startPsnOffset(int value) {
        put16(START_PSN_OFFSET_OFFSET, 0x0FFF, value);
        return this;
    }

    @Override
    public int length() {
        return type() == Pds.RUD_CC_REQUEST || type() == Pds.ROD_CC_REQUEST ? CC_LENGTH : LENGTH;
    }
}
