package io.sluice.engine.nic.uet.ses;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.uet.SesAtomic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtomicsTest {
    @ParameterizedTest
    @CsvSource({
        // Opcode, datatype, then old value, operand, compare value and result in hexadecimal.
        "MIN,INT8,01,ff,0,ff",
        "MIN,UINT8,01,ff,0,01",
        "MAX,INT32,80000000,1,0,1",
        "MAX,UINT64,8000000000000000,1,0,8000000000000000",
        "SUM,UINT16,ffff,2,0,1",
        "DIFF,INT16,1,3,0,fffe",
        "PROD,INT32,fffffffe,3,0,fffffffa",
        "LOR,UINT8,0,4,0,1",
        "LAND,UINT8,2,4,0,1",
        "LXOR,UINT8,2,4,0,0",
        "LOR,FLOAT,80000000,0,0,0",
        "LAND,FP16,4000,4200,0,3c00",
        "BOR,UINT8,c,a,0,e",
        "BAND,UINT8,c,a,0,8",
        "BXOR,UINT8,c,a,0,6",
        "READ,UINT8,c,a,0,c",
        "WRITE,UINT8,c,a,0,a",
        "CSWAP,UINT8,5,9,5,9",
        "CSWAP,UINT8,5,9,4,5",
        "CSWAP_NE,UINT8,5,9,4,9",
        "CSWAP_LE,UINT8,5,9,5,9",
        "CSWAP_LT,UINT8,5,9,5,5",
        "CSWAP_LT,INT8,5,9,ff,9",
        "CSWAP_GE,UINT8,5,9,4,5",
        "CSWAP_GT,UINT8,5,9,6,9",
        // 1.5 + 2.25, 1 - 2, 1 + 2, and two sums that fall halfway and go to the even neighbour.
        "SUM,DOUBLE,3ff8000000000000,4002000000000000,0,400e000000000000",
        "DIFF,FLOAT,3f800000,40000000,0,bf800000",
        "SUM,FP16,3c00,4000,0,4200",
        "SUM,BF16,3f80,3b80,0,3f80",
        "SUM,BF16,3f81,3b80,0,3f82",
        "MIN,BF16,3f80,bf80,0,bf80"
    })
    void computes(String opcode, String datatype, String old, String operand, String compare, String result)
            throws ReflectiveOperationException {
        int type = constant("TYPE_" + datatype);
        long value = Atomics.apply(constant(opcode), type, hex(old), hex(operand), hex(compare));

        assertThat(value & -1L >>> (Long.SIZE - Byte.SIZE * Atomics.size(type))).isEqualTo(hex(result));
    }

    private static int constant(String name) throws ReflectiveOperationException {
        return SesAtomic.class.getField(name).getInt(null);
    }

    private static long hex(String digits) {
        return Long.parseUnsignedLong(digits, 16);
    }
}
