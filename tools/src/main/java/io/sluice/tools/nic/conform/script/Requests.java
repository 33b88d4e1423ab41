package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.congestion.random.SeededRandom;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** Makes the tester's requests. Each takes the next PSNs, and counts as executed in what is known of the memory. */
final class Requests {
    private final Terms terms;
    private final SeededRandom random;
    private final byte[] memory;
    private final BitSet known = new BitSet();
    private int nextPsn;
    private int messages;

    Requests(Terms terms, SeededRandom random) {
        this.terms = terms;
        this.random = random;
        memory = new byte[Terms.leastBytes(terms.mtu())];
        nextPsn = terms.sendPsn();
    }

    int nextPsn() {
        return nextPsn;
    }

    List<Draft> send(int length) {
        return message(Segments.SEND, 0, bytes(length));
    }

    List<Draft> write(int offset, int length) {
        return write(Segments.WRITE, offset, length);
    }

    List<Draft> write(Segments kind, int offset, int length) {
        byte[] data = bytes(length);
        System.arraycopy(data, 0, memory, offset, length);
        known.set(offset, offset + length);
        return message(kind, offset, data);
    }

    List<Draft> message(Segments kind, int offset, byte[] data) {
        int count = Segments.count(data.length, terms.mtu());
        List<Draft> packets = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            packets.add(next(kind.opcode(i, count), offset, 1)
                    .withDmaLength(data.length)
                    .withOperand(random.nextLong())
                    .withPayload(Segments.part(data, i, terms.mtu())));
        }
        return packets;
    }

    Draft read(int offset, int length) {
        return next(Opcode.READ_REQUEST, offset, Segments.count(length, terms.mtu()))
                .withDmaLength(length);
    }

    /** The atomics act on the region's first word, which the other cases leave alone. */
    Draft fetchAdd(long add) {
        return next(Opcode.FETCH_ADD, 0, 1).withOperand(add);
    }

    Draft compareSwap(long compare, long swap) {
        return next(Opcode.COMPARE_SWAP, 0, 1).withOperand(swap).withCompare(compare);
    }

    byte[] bytes(int length) {
        byte[] data = new byte[length];
        for (int i = 0; i < length; i++) {
            data[i] = (byte) random.nextLong();
        }
        return data;
    }

    /** Holds the payload of a READ response to what was written or read there before, and learns the rest. */
    void checkData(Rule rule, Seen response, long address) {
        byte[] data = response.payload();
        for (int i = 0; i < data.length; i++) {
            int at = (int) (address - terms.region().address()) + i;
            if (known.get(at) && memory[at] != data[i]) {
                throw new Breach(
                        rule,
                        response,
                        String.format(
                                Locale.ROOT,
                                "has 0x%02x for byte %d of the region, which held 0x%02x",
                                data[i],
                                at,
                                memory[at]));
            }
            memory[at] = data[i];
            known.set(at);
        }
    }

    private Draft next(int opcode, int offset, int psns) {
        boolean ends = Opcode.endsMessage(opcode);
        messages += ends ? 1 : 0;
        Draft draft = Draft.of(opcode, nextPsn, messages)
                .withAckRequest(ends)
                .withAddress(terms.region().address() + offset)
                .withKey(terms.region().key());
        nextPsn = Psn.add(nextPsn, psns);
        return draft;
    }
}
