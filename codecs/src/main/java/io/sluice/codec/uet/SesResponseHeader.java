package io.sluice.codec.uet;

import io.sluice.codec.Header;

/**
 * What every SES response has.
 *
 * <pre>
 *   0 | list:2 | opcode:6 | version:2 | return code:6 | depends on form:16 |
 *   4 | depends on form:8 | job id:24 |
 * </pre>
 *
 * @param <H> the subclass, which setters return
 */
public abstract class SesResponseHeader<H extends SesResponseHeader<H>> extends Header {
    public static final int LIST_EXPECTED = 0;
    public static final int LIST_OVERFLOW = 1;

    public static final int DEFAULT_RESPONSE = 0;
    public static final int RESPONSE = 1;
    public static final int RESPONSE_WITH_DATA = 2;
    public static final int NO_RESPONSE = 3;

    public static final int LIST_OFFSET = 0;
    public static final int OPCODE_OFFSET = 0;
    public static final int VERSION_OFFSET = 1;
    public static final int RETURN_CODE_OFFSET = 1;
    public static final int JOB_ID_OFFSET = 4;

    SesResponseHeader(int fixedLength) {
        super(fixedLength);
    }

    public int list() {
        return u8(LIST_OFFSET, 0xC0);
    }

    public H list(int value) {
        put8(LIST_OFFSET, 0xC0, value);
        return self();
    }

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

    /** See {@link ReturnCode}. */
    public int returnCode() {
        return u8(RETURN_CODE_OFFSET, 0x3F);
    }

    public H returnCode(int value) {
        put8(RETURN_CODE_OFFSET, 0x3F, value);
        return self();
    }

    public int jobId() {
        return u32(JOB_ID_OFFSET, 0x00FFFFFF);
    }

    public H jobId(int value) {
        put32(JOB_ID_OFFSET, 0x00FFFFFF, value);
        return self();
    }

    @SuppressWarnings("unchecked")
    private H self() {
        return (H) this;
    }
}
