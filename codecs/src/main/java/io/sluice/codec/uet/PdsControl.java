package io.sluice.codec.uet;

/**
 * A control packet. Its control type takes the place of the prologue's next header.
 *
 * <pre>
 *   0 | prologue:9 | reserved:1 | rod:1 | retransmission:1 | ack request:1 | syn:1 | reserved:2 | probe opaque:16 |
 *   4 | psn:32 |
 *   8 | source pdc:16 | destination pdc:16 |
 *  12 | payload:32 |
 * </pre>
 */
public final class PdsControl extends PdsHeader<PdsControl> {
    public static final int LENGTH = 16;

    public static final int NOOP = 0x00;
    public static final int ACK_REQUEST = 0x01;
    public static final int CLEAR_COMMAND = 0x02;
    public static final int CLEAR_REQUEST = 0x03;
    public static final int CLOSE_COMMAND = 0x04;
    public static final int CLOSE_REQUEST = 0x05;
    public static final int PROBE = 0x06;
    public static final int CREDIT = 0x07;
    public static final int CREDIT_REQUEST = 0x08;
    public static final int NEGOTIATION = 0x09;

    public static final int ROD_OFFSET = 1;
    public static final int RETRANSMISSION_OFFSET = 1;
    public static final int ACK_REQUEST_OFFSET = 1;
    public static final int SYN_OFFSET = 1;
    public static final int PROBE_OPAQUE_OFFSET = 2;
    public static final int PSN_OFFSET = 4;
    public static final int SOURCE_PDC_OFFSET = 8;
    public static final int DESTINATION_PDC_OFFSET = 10;
    public static final int PAYLOAD_OFFSET = 12;
    public static final int USE_RESERVED_PDC_OFFSET = 10;
    public static final int START_PSN_OFFSET_OFFSET = 10;
    public static final int CREDIT_OFFSET = 12;
    public static final int CCC_ID_OFFSET = 12;
    public static final int CREDIT_TARGET_OFFSET = 12;

    public PdsControl() {
        super(LENGTH);
    }

    public boolean rod() {
        return flag(ROD_OFFSET, 0x20);
    }

    public PdsControl rod(boolean value) {
        putFlag(ROD_OFFSET, 0x20, value);
        return this;
    }

    public boolean retransmission() {
        return flag(RETRANSMISSION_OFFSET, 0x10);
    }

    public PdsControl retransmission(boolean value) {
        putFlag(RETRANSMISSION_OFFSET, 0x10, value);
        return this;
    }

    public boolean ackRequest() {
        return flag(ACK_REQUEST_OFFSET, 0x08);
    }

    public PdsControl ackRequest(boolean value) {
        putFlag(ACK_REQUEST_OFFSET, 0x08, value);
        return this;
    }

    /** The PDC is not confirmed yet, so its ID at the destination is unknown. */
    public boolean syn() {
        return flag(SYN_OFFSET, 0x04);
    }

    public PdsControl syn(boolean value) {
        putFlag(SYN_OFFSET, 0x04, value);
        return this;
    }

    public int probeOpaque() {
        return u16(PROBE_OPAQUE_OFFSET);
    }

    public PdsControl probeOpaque(int value) {
        put16(PROBE_OPAQUE_OFFSET, value);
        return this;
    }

    public int psn() {
        return u32(PSN_OFFSET);
    }

    public PdsControl psn(int value) {
        put32(PSN_OFFSET, value);
        return this;
    }

    public int sourcePdc() {
        return u16(SOURCE_PDC_OFFSET);
    }

    public PdsControl sourcePdc(int value) {
        put16(SOURCE_PDC_OFFSET, value);
        return this;
    }

    public int destinationPdc() {
        return u16(DESTINATION_PDC_OFFSET);
    }

    public PdsControl destinationPdc(int value) {
        put16(DESTINATION_PDC_OFFSET, value);
        return this;
    }

    public int payload() {
        return u32(PAYLOAD_OFFSET);
    }

    public PdsControl payload(int value) {
        put32(PAYLOAD_OFFSET, value);
        return this;
    }

    public boolean useReservedPdc() {
        return flag(USE_RESERVED_PDC_OFFSET, 0x80);
    }

    public PdsControl useReservedPdc(boolean value) {
        putFlag(USE_RESERVED_PDC_OFFSET, 0x80, value);
        return this;
    }

    /** With SYN, in place of the destination PDC: the PSN less the first PSN of the PDC. */
    public int startPsnOffset() {
        return u16(START_PSN_OFFSET_OFFSET, 0x0FFF);
    }

    public PdsControl startPsnOffset(int value) {
        put16(START_PSN_OFFSET_OFFSET, 0x0FFF, value);
        return this;
    }

    /** The payload of a credit packet. */
    public int credit() {
        return u32(CREDIT_OFFSET, 0xFFFFFF00);
    }

    public PdsControl credit(int value) {
        put32(CREDIT_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    /** With the credit target, the payload of a credit request. */
    public int cccId() {
        return u8(CCC_ID_OFFSET);
    }

    public PdsControl cccId(int value) {
        put8(CCC_ID_OFFSET, value);
        return this;
    }

    public int creditTarget() {
        return u32(CREDIT_TARGET_OFFSET, 0x00FFFFFF);
    }

    public PdsControl creditTarget(int value) {
        put32(CREDIT_TARGET_OFFSET, 0x00FFFFFF, value);
        return this;
    }

    public int controlType() {
        return nextHeader();
    }

    public PdsControl controlType(int value) {
        return nextHeader(value);
    }
}
