package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Opcode;
import java.util.Arrays;
import java.util.List;

/** The opcodes of a kind of message, and how it is cut into packets. */
enum Segments {
    SEND(Opcode.SEND_FIRST, Opcode.SEND_LAST, Opcode.SEND_ONLY),
    SEND_IMMEDIATE(Opcode.SEND_FIRST, Opcode.SEND_LAST_WITH_IMMEDIATE, Opcode.SEND_ONLY_WITH_IMMEDIATE),
    WRITE(Opcode.WRITE_FIRST, Opcode.WRITE_LAST, Opcode.WRITE_ONLY),
    WRITE_IMMEDIATE(Opcode.WRITE_FIRST, Opcode.WRITE_LAST_WITH_IMMEDIATE, Opcode.WRITE_ONLY_WITH_IMMEDIATE),
    READ_RESPONSE(Opcode.READ_RESPONSE_FIRST, Opcode.READ_RESPONSE_LAST, Opcode.READ_RESPONSE_ONLY);

    private final int first;
    private final int last;
    private final int only;

    Segments(int first, int last, int only) {
        this.first = first;
        this.last = last;
        this.only = only;
    }

    static int count(int bytes, int mtu) {
        return Math.max(1, Math.ceilDiv(bytes, mtu));
    }

    static byte[] part(byte[] message, int index, int mtu) {
        return Arrays.copyOfRange(message, index * mtu, Math.min(message.length, (index + 1) * mtu));
    }

    /** Every pad count, and each side of one and of two full packets. */
    static List<Integer> sweep(int mtu) {
        return List.of(1, 2, 3, 4, 5, mtu - 1, mtu, mtu + 1, 2 * mtu - 1, 2 * mtu, 2 * mtu + 1, 3 * mtu + 2);
    }

    int opcode(int index, int count) {
        if (index == count - 1) {
            return index == 0 ? only : last;
        }
        return index == 0 ? first : first + 1;
    }
}
