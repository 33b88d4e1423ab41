package io.sluice.codec.uet;

import io.sluice.codec.Header;

/**
 * What follows an atomic request. Only the compare-and-swap opcodes have the two values.
 *
 * <pre>
 *   0 | opcode:8 | datatype:8 | semantic control:8 | reserved:8 |
 *   4 | compare:128 |
 *  20 | swap:128 |
 * </pre>
 */
public final class SesAtomic extends Header {
    public static final int LENGTH = 4;

    public static final int COMPARE_LENGTH = 36;

    public static final int MIN = 0x00;
    public static final int MAX = 0x01;
    public static final int SUM = 0x02;
    public static final int DIFF = 0x03;
    public static final int PROD = 0x04;
    public static final int LOR = 0x05;
    public static final int LAND = 0x06;
    public static final int BOR = 0x07;
    public static final int BAND = 0x08;
    public static final int LXOR = 0x09;
    public static final int BXOR = 0x0A;
    public static final int READ = 0x0B;
    public static final int WRITE = 0x0C;
    public static final int CSWAP = 0x0D;
    public static final int CSWAP_NE = 0x0E;
    public static final int CSWAP_LE = 0x0F;
    public static final int CSWAP_LT = 0x10;
    public static final int CSWAP_GE = 0x11;
    public static final int CSWAP_GT = 0x12;
    public static final int MSWAP = 0x13;
    public static final int INVAL = 0x14;

    public static final int TYPE_INT8 = 0x00;
    public static final int TYPE_UINT8 = 0x01;
    public static final int TYPE_INT16 = 0x02;
    public static final int TYPE_UINT16 = 0x03;
    public static final int TYPE_INT32 = 0x04;
    public static final int TYPE_UINT32 = 0x05;
    public static final int TYPE_INT64 = 0x06;
    public static final int TYPE_UINT64 = 0x07;
    public static final int TYPE_INT128 = 0x08;
    public static final int TYPE_UINT128 = 0x09;
    public static final int TYPE_FLOAT = 0x0A;
    public static final int TYPE_DOUBLE = 0x0B;
    public static final int TYPE_FLOAT_COMPLEX = 0x0C;
    public static final int TYPE_DOUBLE_COMPLEX = 0x0D;
    public static final int TYPE_LONG_DOUBLE = 0x0E;
    public static final int TYPE_LONG_DOUBLE_COMPLEX = 0x0F;
    public static final int TYPE_BF16 = 0x10;
    public static final int TYPE_FP16 = 0x11;

    public static final int CACHEABLE = 0x01;
    public static final int CPU_COHERENT = 0x02;

    public static final int OPCODE_OFFSET = 0;
    public static final int DATATYPE_OFFSET = 1;
    public static final int SEMANTIC_CONTROL_OFFSET = 2;
    public static final int COMPARE_OFFSET = 4;
    public static final int SWAP_OFFSET = 20;

    public SesAtomic() {
        super(LENGTH);
    }

    public int opcode() {
        return u8(OPCODE_OFFSET);
    }

    public SesAtomic opcode(int value) {
        put8(OPCODE_OFFSET, value);
        return this;
    }

    public int datatype() {
        return u8(DATATYPE_OFFSET);
    }

    public SesAtomic datatype(int value) {
        put8(DATATYPE_OFFSET, value);
        return this;
    }

    public int semanticControl() {
        return u8(SEMANTIC_CONTROL_OFFSET);
    }

    public SesAtomic semanticControl(int value) {
        put8(SEMANTIC_CONTROL_OFFSET, value);
        return this;
    }

    public long compareHigh() {
        return u64(COMPARE_OFFSET);
    }

    public long compareLow() {
        return u64(COMPARE_OFFSET + Long.BYTES);
    }

    public SesAtomic compare(long high, long low) {
        put64(COMPARE_OFFSET, high);
        put64(COMPARE_OFFSET + Long.BYTES, low);
        return this;
    }

    public long swapHigh() {
        return u64(SWAP_OFFSET);
    }

    public long swapLow() {
        return u64(SWAP_OFFSET + Long.BYTES);
    }

    public SesAtomic swap(long high, long low) {
        put64(SWAP_OFFSET, high);
        put64(SWAP_OFFSET + Long.BYTES, low);
        return this;
    }

    @Override
    public int length() {
        return opcode() >= CSWAP && opcode() <= CSWAP_GT ? COMPARE_LENGTH : LENGTH;
    }
}
