package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * The common header of a management datagram. A connection manager message follows it, in a UD SEND Only to QP 1.
 *
 * <pre>
 *   0 | base version:8 | management class:8 | class version:8 | method:8 |
 *   4 | status:16 | class specific:16 |
 *   8 | transaction id:64 |
 *  16 | attribute:16 | reserved:16 |
 *  20 | attribute modifier:32 |
 * </pre>
 */
public final class Mad extends Header {
    public static final int LENGTH = 24;

    /** The header and its message. */
    public static final int DATAGRAM_LENGTH = 256;

    public static final int QP = 1;
    public static final int QUEUE_KEY = 0x8001_0000;
    public static final int BASE_VERSION = 1;
    public static final int CLASS_CM = 0x07;
    public static final int CM_CLASS_VERSION = 2;
    public static final int METHOD_SEND = 0x03;

    public static final int CM_REQ = 0x10;
    public static final int CM_MRA = 0x11;
    public static final int CM_REJ = 0x12;
    public static final int CM_REP = 0x13;
    public static final int CM_RTU = 0x14;
    public static final int CM_DREQ = 0x15;
    public static final int CM_DREP = 0x16;

    public static final int BASE_VERSION_OFFSET = 0;
    public static final int MANAGEMENT_CLASS_OFFSET = 1;
    public static final int CLASS_VERSION_OFFSET = 2;
    public static final int METHOD_OFFSET = 3;
    public static final int STATUS_OFFSET = 4;
    public static final int CLASS_SPECIFIC_OFFSET = 6;
    public static final int TRANSACTION_ID_OFFSET = 8;
    public static final int ATTRIBUTE_OFFSET = 16;
    public static final int ATTRIBUTE_MODIFIER_OFFSET = 20;

    public Mad() {
        super(LENGTH);
    }

    public int baseVersion() {
        return u8(BASE_VERSION_OFFSET);
    }

    public Mad baseVersion(int value) {
        put8(BASE_VERSION_OFFSET, value);
        return this;
    }

    public int managementClass() {
        return u8(MANAGEMENT_CLASS_OFFSET);
    }

    public Mad managementClass(int value) {
        put8(MANAGEMENT_CLASS_OFFSET, value);
        return this;
    }

    public int classVersion() {
        return u8(CLASS_VERSION_OFFSET);
    }

    public Mad classVersion(int value) {
        put8(CLASS_VERSION_OFFSET, value);
        return this;
    }

    public int method() {
        return u8(METHOD_OFFSET);
    }

    public Mad method(int value) {
        put8(METHOD_OFFSET, value);
        return this;
    }

    public int status() {
        return u16(STATUS_OFFSET);
    }

    public Mad status(int value) {
        put16(STATUS_OFFSET, value);
        return this;
    }

    public int classSpecific() {
        return u16(CLASS_SPECIFIC_OFFSET);
    }

    public Mad classSpecific(int value) {
        put16(CLASS_SPECIFIC_OFFSET, value);
        return this;
    }

    public long transactionId() {
        return u64(TRANSACTION_ID_OFFSET);
    }

    public Mad transactionId(long value) {
        put64(TRANSACTION_ID_OFFSET, value);
        return this;
    }

    public int attribute() {
        return u16(ATTRIBUTE_OFFSET);
    }

    public Mad attribute(int value) {
        put16(ATTRIBUTE_OFFSET, value);
        return this;
    }

    public int attributeModifier() {
        return u32(ATTRIBUTE_MODIFIER_OFFSET);
    }

    public Mad attributeModifier(int value) {
        put32(ATTRIBUTE_MODIFIER_OFFSET, value);
        return this;
    }
}
