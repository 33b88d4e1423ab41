package io.sluice.engine.nic.uet.ses;

import io.sluice.codec.uet.SesAtomic;

/** The arithmetic of atomics on elements of up to 64 bits, each given in the low bits of a long. */
final class Atomics {
    private Atomics() {}

    /** The bytes in an element; 0 for a datatype that is not supported. */
    static int size(int type) {
        return switch (type) {
            case SesAtomic.TYPE_INT8, SesAtomic.TYPE_UINT8 -> Byte.BYTES;
            case SesAtomic.TYPE_INT16, SesAtomic.TYPE_UINT16, SesAtomic.TYPE_BF16, SesAtomic.TYPE_FP16 -> Short.BYTES;
            case SesAtomic.TYPE_INT32, SesAtomic.TYPE_UINT32, SesAtomic.TYPE_FLOAT -> Integer.BYTES;
            case SesAtomic.TYPE_INT64, SesAtomic.TYPE_UINT64, SesAtomic.TYPE_DOUBLE -> Long.BYTES;
            default -> 0;
        };
    }

    static boolean compares(int opcode) {
        return opcode >= SesAtomic.CSWAP && opcode <= SesAtomic.CSWAP_GT;
    }

    static boolean supports(int opcode, int type) {
        boolean bitwise = opcode == SesAtomic.BOR || opcode == SesAtomic.BAND || opcode == SesAtomic.BXOR;
        return opcode <= SesAtomic.CSWAP_GT && !(bitwise && isReal(type));
    }

    /** The element's new value. A conditional swap tests the compare value against the old one, in that order. */
    static long apply(int opcode, int type, long old, long operand, long compare) {
        return switch (opcode) {
            case SesAtomic.MIN -> isLess(type, operand, old) ? operand : old;
            case SesAtomic.MAX -> isLess(type, old, operand) ? operand : old;
            case SesAtomic.SUM -> isReal(type) ? bits(type, real(type, old) + real(type, operand)) : old + operand;
            case SesAtomic.DIFF -> isReal(type) ? bits(type, real(type, old) - real(type, operand)) : old - operand;
            case SesAtomic.PROD -> isReal(type) ? bits(type, real(type, old) * real(type, operand)) : old * operand;
            case SesAtomic.LOR -> truth(type, isTrue(type, old) || isTrue(type, operand));
            case SesAtomic.LAND -> truth(type, isTrue(type, old) && isTrue(type, operand));
            case SesAtomic.LXOR -> truth(type, isTrue(type, old) != isTrue(type, operand));
            case SesAtomic.BOR -> old | operand;
            case SesAtomic.BAND -> old & operand;
            case SesAtomic.BXOR -> old ^ operand;
            case SesAtomic.READ -> old;
            case SesAtomic.WRITE -> operand;
            default -> holds(opcode, type, compare, old) ? operand : old;
        };
    }

    private static boolean holds(int opcode, int type, long left, long right) {
        return switch (opcode) {
            case SesAtomic.CSWAP -> isEqual(type, left, right);
            case SesAtomic.CSWAP_NE -> !isEqual(type, left, right);
            case SesAtomic.CSWAP_LE -> isLess(type, left, right) || isEqual(type, left, right);
            case SesAtomic.CSWAP_LT -> isLess(type, left, right);
            case SesAtomic.CSWAP_GE -> isLess(type, right, left) || isEqual(type, left, right);
            default -> isLess(type, right, left);
        };
    }

    private static boolean isReal(int type) {
        return type >= SesAtomic.TYPE_FLOAT;
    }

    private static boolean isLess(int type, long left, long right) {
        if (isReal(type)) {
            return real(type, left) < real(type, right);
        }
        // The unsigned types have the odd numbers.
        return type % 2 == 0
                ? atTop(type, left) < atTop(type, right)
                : Long.compareUnsigned(atTop(type, left), atTop(type, right)) < 0;
    }

    private static boolean isEqual(int type, long left, long right) {
        return isReal(type) ? real(type, left) == real(type, right) : atTop(type, left) == atTop(type, right);
    }

    private static boolean isTrue(int type, long value) {
        return !isEqual(type, value, 0);
    }

    private static long truth(int type, boolean value) {
        return !value ? 0 : isReal(type) ? bits(type, 1) : 1;
    }

    private static long atTop(int type, long value) {
        return value << (Long.SIZE - Byte.SIZE * size(type));
    }

    private static double real(int type, long bits) {
        return switch (type) {
            case SesAtomic.TYPE_DOUBLE -> Double.longBitsToDouble(bits);
            case SesAtomic.TYPE_FLOAT -> Float.intBitsToFloat((int) bits);
            case SesAtomic.TYPE_BF16 -> Float.intBitsToFloat((int) bits << Short.SIZE);
            default -> Float.float16ToFloat((short) bits);
        };
    }

    /** Rounds to the nearest, ties to even. */
    private static long bits(int type, double value) {
        int single = Float.floatToIntBits((float) value);
        return switch (type) {
            case SesAtomic.TYPE_DOUBLE -> Double.doubleToLongBits(value);
            case SesAtomic.TYPE_FLOAT -> single;
            case SesAtomic.TYPE_BF16 -> (single + 0x7FFF + ((single >>> Short.SIZE) & 1)) >>> Short.SIZE;
            default -> Float.floatToFloat16((float) value);
        };
    }
}
