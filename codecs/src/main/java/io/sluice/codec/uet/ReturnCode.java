package io.sluice.codec.uet;

/** The results in an SES response. */
public final class ReturnCode {
    public static final int NULL = 0x00;
    public static final int OK = 0x01;
    public static final int BAD_GENERATION = 0x02;
    public static final int DISABLED = 0x03;
    public static final int DISABLED_GEN = 0x04;
    public static final int NO_MATCH = 0x05;
    public static final int UNSUPPORTED_OP = 0x06;
    public static final int UNSUPPORTED_SIZE = 0x07;
    public static final int AT_INVALID = 0x08;
    public static final int AT_PERM = 0x09;
    public static final int AT_ATS_ERROR = 0x0A;
    public static final int AT_NO_TRANS = 0x0B;
    public static final int AT_OUT_OF_RANGE = 0x0C;
    public static final int HOST_POISONED = 0x0D;
    public static final int HOST_UNSUCCESS_CMPL = 0x0E;
    public static final int AMO_UNSUPPORTED_OP = 0x0F;
    public static final int AMO_UNSUPPORTED_DT = 0x10;
    public static final int AMO_UNSUPPORTED_SIZE = 0x11;
    public static final int AMO_UNALIGNED = 0x12;
    public static final int AMO_FP_NAN = 0x13;
    public static final int AMO_FP_UNDERFLOW = 0x14;
    public static final int AMO_FP_OVERFLOW = 0x15;
    public static final int AMO_FP_INEXACT = 0x16;
    public static final int PERM_VIOLATION = 0x17;
    public static final int OP_VIOLATION = 0x18;
    public static final int BAD_INDEX = 0x19;
    public static final int BAD_PID = 0x1A;
    public static final int BAD_JOB_ID = 0x1B;
    public static final int BAD_MKEY = 0x1C;
    public static final int BAD_ADDR = 0x1D;
    public static final int CANCELLED = 0x1E;
    public static final int UNDELIVERABLE = 0x1F;
    public static final int UNCOR = 0x20;
    public static final int UNCOR_TRNSNT = 0x21;
    public static final int TOO_LONG = 0x22;
    public static final int INITIATOR_ERROR = 0x23;
    public static final int DROPPED = 0x24;

    private ReturnCode() {}
}
