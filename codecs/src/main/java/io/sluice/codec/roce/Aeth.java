package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The ACK extended transport header. Its first byte as a whole is the syndrome.
 *
 * <pre>
 *   0 | reserved:1 | kind:2 | code:5 | msn:24 |
 * </pre>
 */
public final class Aeth extends Header {
    public static final int LENGTH = 4;

    public static final int KIND_ACK = 0;
    public static final int KIND_RNR_NAK = 1;
    public static final int KIND_NAK = 3;

    public static final int NAK_SEQUENCE_ERROR = 0;
    public static final int NAK_INVALID_REQUEST = 1;
    public static final int NAK_REMOTE_ACCESS_ERROR = 2;
    public static final int NAK_REMOTE_OPERATIONAL_ERROR = 3;
    public static final int NAK_INVALID_RD_REQUEST = 4;

    /** The code of an ACK that says nothing of credits. */
    public static final int NO_CREDIT_INFORMATION = 31;

    public static final int KIND_OFFSET = 0;
    public static final int CODE_OFFSET = 0;
    public static final int MSN_OFFSET = 0;
    public static final int SYNDROME_OFFSET = 0;

    public Aeth() {
        super(LENGTH);
    }

    public int kind() {
        return u8(KIND_OFFSET, 0x60);
    }

    public Aeth kind(int value) {
        put8(KIND_OFFSET, 0x60, value);
        return this;
    }

    /** By kind: the credit code, the RNR timer code, or one of the {@code NAK_} reasons. */
    public int code() {
        return u8(CODE_OFFSET, 0x1F);
    }

    public Aeth code(int value) {
        put8(CODE_OFFSET, 0x1F, value);
        return this;
    }

    /** The count of messages that the responder has completed. */
    public int msn() {
        return u32(MSN_OFFSET, 0x00FFFFFF);
    }

    public Aeth msn(int value) {
        put32(MSN_OFFSET, 0x00FFFFFF, value);
        return this;
    }

    public int syndrome() {
        return u8(SYNDROME_OFFSET);
    }

    public Aeth syndrome(int value) {
        put8(SYNDROME_OFFSET, value);
        return this;
    }
}
