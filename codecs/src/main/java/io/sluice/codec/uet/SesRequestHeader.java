package io.sluice.codec.uet;

import io.sluice.codec.Header;

/**
 * The first 12 bytes of every SES request.
 *
 * <pre>
 *   0 | reserved:2 | opcode:6 | version:2 | delivery complete:1 | initiator error:1 | relative:1 |
 *     | header data valid:1 | end of message:1 | start of message:1 | depends on form:16 |
 *   4 | generation:8 | job id:24 |
 *   8 | reserved:4 | pid on fep:12 | reserved:4 | resource index:12 |
 * </pre>
 *
 * @param <H> the subclass, which setters return
 */
public abstract class SesRequestHeader<H extends SesRequestHeader<H>> extends Header {
    public static final int OPCODE_OFFSET = 0;
    public static final int VERSION_OFFSET = 1;
    public static final int DELIVERY_COMPLETE_OFFSET = 1;
    public static final int INITIATOR_ERROR_OFFSET = 1;
    public static final int RELATIVE_OFFSET = 1;
    public static final int HEADER_DATA_VALID_OFFSET = 1;
    public static final int END_OF_MESSAGE_OFFSET = 1;
    public static final int START_OF_MESSAGE_OFFSET = 1;
    public static final int GENERATION_OFFSET = 4;
    public static final int JOB_ID_OFFSET = 4;
    public static final int PID_ON_FEP_OFFSET = 8;
    public static final int RESOURCE_INDEX_OFFSET = 10;

    SesRequestHeader(int fixedLength) {
        super(fixedLength);
    }

    /** See {@link Ses}. */
    public int opcode() {
        return u8(OPCODE_OFFSET, 0x3F);
    }

    public H opcode(int value) {
        put8(OPCODE_OFFSET, 0x3F, value);
        return self();
    }

    public int version() {
        return u8(VERSION_OFFSET, 0xC0);
    }

    public H version(int value) {
        put8(VERSION_OFFSET, 0xC0, value);
        return self();
    }

    public boolean deliveryComplete() {
        return flag(DELIVERY_COMPLETE_OFFSET, 0x20);
    }

    public H deliveryComplete(boolean value) {
        putFlag(DELIVERY_COMPLETE_OFFSET, 0x20, value);
        return self();
    }

    public boolean initiatorError() {
        return flag(INITIATOR_ERROR_OFFSET, 0x10);
    }

    public H initiatorError(boolean value) {
        putFlag(INITIATOR_ERROR_OFFSET, 0x10, value);
        return self();
    }

    /** The PID is relative to the job. */
    public boolean relative() {
        return flag(RELATIVE_OFFSET, 0x08);
    }

    public H relative(boolean value) {
        putFlag(RELATIVE_OFFSET, 0x08, value);
        return self();
    }

    public boolean headerDataValid() {
        return flag(HEADER_DATA_VALID_OFFSET, 0x04);
    }

    public H headerDataValid(boolean value) {
        putFlag(HEADER_DATA_VALID_OFFSET, 0x04, value);
        return self();
    }

    public boolean endOfMessage() {
        return flag(END_OF_MESSAGE_OFFSET, 0x02);
    }

    public H endOfMessage(boolean value) {
        putFlag(END_OF_MESSAGE_OFFSET, 0x02, value);
        return self();
    }

    public boolean startOfMessage() {
        return flag(START_OF_MESSAGE_OFFSET, 0x01);
    }

    public H startOfMessage(boolean value) {
        putFlag(START_OF_MESSAGE_OFFSET, 0x01, value);
        return self();
    }

    /** Of the resource index. */
    public int generation() {
        return u8(GENERATION_OFFSET);
    }

    public H generation(int value) {
        put8(GENERATION_OFFSET, value);
        return self();
    }

    public int jobId() {
        return u32(JOB_ID_OFFSET, 0x00FFFFFF);
    }

    public H jobId(int value) {
        put32(JOB_ID_OFFSET, 0x00FFFFFF, value);
        return self();
    }

    public int pidOnFep() {
        return u16(PID_ON_FEP_OFFSET, 0x0FFF);
    }

    public H pidOnFep(int value) {
        put16(PID_ON_FEP_OFFSET, 0x0FFF, value);
        return self();
    }

    public int resourceIndex() {
        return u16(RESOURCE_INDEX_OFFSET, 0x0FFF);
    }

    public H resourceIndex(int value) {
        put16(RESOURCE_INDEX_OFFSET, 0x0FFF, value);
        return self();
    }

    @SuppressWarnings("unchecked")
    private H self() {
        return (H) this;
    }
}
