package io.sluice.codec.uet;

/**
 * An ACK, which ends at byte 12; an ACK_CC, which ends at 32; or an ACK_CCX, whose 16 bytes of state end at 40.
 *
 * <pre>
 *   0 | prologue:9 | reserved:1 | marked:1 | retransmission:1 | probe:1 | request:2 | reserved:1 |
 *     | ack psn offset:16 |
 *   4 | cumulative psn:32 |
 *   8 | source pdc:16 | destination pdc:16 |
 *  12 | cc type:4 | cc flags:4 | max psn range:8 | sack psn offset:16 |
 *  16 | sack bitmap:64 |
 *  24 | service time:16 | restore window:1 | window penalty:7 | received bytes:24 | out of order count:16 |
 * with credit in place of NSCC, bytes 24-31: | credit:24 | reserved:24 | out of order count:16 |
 * </pre>
 */
public final class PdsAck extends PdsHeader<PdsAck> {
    public static final int LENGTH = 12;

    public static final int CC_LENGTH = 32;
    public static final int CCX_LENGTH = 40;

    public static final int REQUEST_NOTHING = 0;
    public static final int REQUEST_CLEAR = 1;
    public static final int REQUEST_CLOSE = 2;

    public static final int CC_NSCC = 0;
    public static final int CC_CREDIT = 1;

    public static final int MARKED_OFFSET = 1;
    public static final int RETRANSMISSION_OFFSET = 1;
    public static final int PROBE_OFFSET = 1;
    public static final int REQUEST_OFFSET = 1;
    public static final int ACK_PSN_OFFSET_OFFSET = 2;
    public static final int CUMULATIVE_PSN_OFFSET = 4;
    public static final int SOURCE_PDC_OFFSET = 8;
    public static final int DESTINATION_PDC_OFFSET = 10;
    public static final int CC_TYPE_OFFSET = 12;
    public static final int CC_FLAGS_OFFSET = 12;
    public static final int MAX_PSN_RANGE_OFFSET = 13;
    public static final int SACK_PSN_OFFSET_OFFSET = 14;
    public static final int SACK_BITMAP_OFFSET = 16;
    public static final int SERVICE_TIME_OFFSET = 24;
    public static final int RESTORE_WINDOW_OFFSET = 26;
    public static final int WINDOW_PENALTY_OFFSET = 26;
    public static final int RECEIVED_BYTES_OFFSET = 27;
    public static final int OUT_OF_ORDER_COUNT_OFFSET = 30;
    public static final int PROBE_OPAQUE_OFFSET = 2;
    public static final int CREDIT_OFFSET = 24;
    public static final int CCX_STATE_OFFSET = 24;

    public PdsAck() {
        super(LENGTH);
    }

    /** The request arrived marked CE. */
    public boolean marked() {
        return flag(MARKED_OFFSET, 0x20);
    }

    public PdsAck marked(boolean value) {
        putFlag(MARKED_OFFSET, 0x20, value);
        return this;
    }

    public boolean retransmission() {
        return flag(RETRANSMISSION_OFFSET, 0x10);
    }

    public PdsAck retransmission(boolean value) {
        putFlag(RETRANSMISSION_OFFSET, 0x10, value);
        return this;
    }

    public boolean probe() {
        return flag(PROBE_OFFSET, 0x08);
    }

    public PdsAck probe(boolean value) {
        putFlag(PROBE_OFFSET, 0x08, value);
        return this;
    }

    public int request() {
        return u8(REQUEST_OFFSET, 0x06);
    }

    public PdsAck request(int value) {
        put8(REQUEST_OFFSET, 0x06, value);
        return this;
    }

    /** Signed: the PSN that is answered less the cumulative PSN. */
    public int ackPsnOffset() {
        return (short) u16(ACK_PSN_OFFSET_OFFSET);
    }

    public PdsAck ackPsnOffset(int value) {
        put16(ACK_PSN_OFFSET_OFFSET, value);
        return this;
    }

    public int cumulativePsn() {
        return u32(CUMULATIVE_PSN_OFFSET);
    }

    public PdsAck cumulativePsn(int value) {
        put32(CUMULATIVE_PSN_OFFSET, value);
        return this;
    }

    public int sourcePdc() {
        return u16(SOURCE_PDC_OFFSET);
    }

    public PdsAck sourcePdc(int value) {
        put16(SOURCE_PDC_OFFSET, value);
        return this;
    }

    public int destinationPdc() {
        return u16(DESTINATION_PDC_OFFSET);
    }

    public PdsAck destinationPdc(int value) {
        put16(DESTINATION_PDC_OFFSET, value);
        return this;
    }

    public int ccType() {
        return u8(CC_TYPE_OFFSET, 0xF0);
    }

    public PdsAck ccType(int value) {
        put8(CC_TYPE_OFFSET, 0xF0, value);
        return this;
    }

    public int ccFlags() {
        return u8(CC_FLAGS_OFFSET, 0x0F);
    }

    public PdsAck ccFlags(int value) {
        put8(CC_FLAGS_OFFSET, 0x0F, value);
        return this;
    }

    /** In units of 128 packets; 0 says nothing. */
    public int maxPsnRange() {
        return u8(MAX_PSN_RANGE_OFFSET);
    }

    public PdsAck maxPsnRange(int value) {
        put8(MAX_PSN_RANGE_OFFSET, value);
        return this;
    }

    /** Signed: the PSN of the bitmap's lowest bit less the cumulative PSN. */
    public int sackPsnOffset() {
        return (short) u16(SACK_PSN_OFFSET_OFFSET);
    }

    public PdsAck sackPsnOffset(int value) {
        put16(SACK_PSN_OFFSET_OFFSET, value);
        return this;
    }

    public long sackBitmap() {
        return u64(SACK_BITMAP_OFFSET);
    }

    public PdsAck sackBitmap(long value) {
        put64(SACK_BITMAP_OFFSET, value);
        return this;
    }

    /** From the request's arrival to this ACK, in units of 128 ns; 0 is invalid. */
    public int serviceTime() {
        return u16(SERVICE_TIME_OFFSET);
    }

    public PdsAck serviceTime(int value) {
        put16(SERVICE_TIME_OFFSET, value);
        return this;
    }

    /** The specification's {@code rc}. */
    public boolean restoreWindow() {
        return flag(RESTORE_WINDOW_OFFSET, 0x80);
    }

    public PdsAck restoreWindow(boolean value) {
        putFlag(RESTORE_WINDOW_OFFSET, 0x80, value);
        return this;
    }

    /** The specification's {@code rcv_cwnd_pend}. */
    public int windowPenalty() {
        return u8(WINDOW_PENALTY_OFFSET, 0x7F);
    }

    public PdsAck windowPenalty(int value) {
        put8(WINDOW_PENALTY_OFFSET, 0x7F, value);
        return this;
    }

    public int outOfOrderCount() {
        return u16(OUT_OF_ORDER_COUNT_OFFSET);
    }

    public PdsAck outOfOrderCount(int value) {
        put16(OUT_OF_ORDER_COUNT_OFFSET, value);
        return this;
    }

    /** In the answer to a probe, in place of the ACK PSN offset. */
    public int probeOpaque() {
        return u16(PROBE_OPAQUE_OFFSET);
    }

    public PdsAck probeOpaque(int value) {
        put16(PROBE_OPAQUE_OFFSET, value);
        return this;
    }

    /** Cumulative, in units of 256 bytes. */
    public int credit() {
        return u32(CREDIT_OFFSET, 0xFFFFFF00);
    }

    public PdsAck credit(int value) {
        put32(CREDIT_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public long ccxStateHigh() {
        return u64(CCX_STATE_OFFSET);
    }

    public long ccxStateLow() {
        return u64(CCX_STATE_OFFSET + Long.BYTES);
    }

    public PdsAck ccxState(long high, long low) {
        put64(CCX_STATE_OFFSET, high);
        put64(CCX_STATE_OFFSET + Long.BYTES, low);
        return this;
    }

    /** Cumulative, in units of 256 bytes. */
    public int receivedBytes() {
        return u32(RECEIVED_BYTES_OFFSET, 0xFFFFFF00);
    }

    public PdsAck receivedBytes(int value) {
        put32(RECEIVED_BYTES_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    @Override
    public int length() {
        return switch (type()) {
            case Pds.ACK_CC -> CC_LENGTH;
            case Pds.ACK_CCX -> CCX_LENGTH;
            default -> LENGTH;
        };
    }
}
