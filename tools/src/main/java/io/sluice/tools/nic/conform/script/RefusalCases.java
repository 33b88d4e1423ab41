package io.sluice.tools.nic.conform.script;

import static io.sluice.tools.nic.conform.script.Ability.ATOMIC;
import static io.sluice.tools.nic.conform.script.Ability.NO_BUFFERS;
import static io.sluice.tools.nic.conform.script.Ability.READ;
import static io.sluice.tools.nic.conform.script.Ability.READ_ONLY;
import static io.sluice.tools.nic.conform.script.Ability.SEND;
import static io.sluice.tools.nic.conform.script.Ability.WRITE;
import static io.sluice.tools.nic.conform.script.ResponderCases.START;
import static io.sluice.tools.nic.conform.script.ResponderCases.withWrongKey;

import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Opcode;
import java.util.List;
import java.util.stream.Stream;

/** Requests that the endpoint must refuse. Each ends its connection. */
final class RefusalCases {
    private static final int WORD = Long.BYTES;

    /** Beyond the end of a region whose length is not known. */
    private static final long FAR = 1 << 30;

    private RefusalCases() {}

    static List<Case> all() {
        return Stream.of(
                        Case.of("rnr", "A SEND finds no buffer, twice", RefusalCases::rnr, NO_BUFFERS),
                        Case.of(
                                "bad-key-write",
                                "A WRITE with a wrong key, then a right one",
                                RefusalCases::wrongKeyThenRight,
                                WRITE),
                        Case.of(
                                "bad-key-read",
                                "A READ with a wrong key",
                                t -> denied(t, withWrongKey(t.make.read(START, WORD))),
                                READ),
                        Case.of(
                                "bad-key-atomic",
                                "An atomic with a wrong key",
                                t -> denied(t, withWrongKey(t.make.fetchAdd(1))),
                                ATOMIC),
                        Case.of(
                                "bad-range-write",
                                "A WRITE that ends past the region",
                                t -> denied(t, pastEnd(t, smallWrite(t))),
                                WRITE),
                        Case.of(
                                "bad-range-read",
                                "A READ that ends past the region",
                                t -> denied(t, pastEnd(t, t.make.read(START, WORD))),
                                READ),
                        Case.of(
                                "bad-right",
                                "A WRITE to a region that may only be read",
                                RefusalCases::noRight,
                                READ,
                                READ_ONLY),
                        Case.of("bad-order-middle", "A WRITE Middle with no First", RefusalCases::middleAlone, WRITE),
                        Case.of("bad-order-first", "A new SEND inside a SEND", RefusalCases::firstTwice, SEND),
                        Case.of(
                                "bad-length-first",
                                "A WRITE First shorter than the MTU",
                                RefusalCases::shortFirst,
                                WRITE),
                        Case.of(
                                "bad-length-only",
                                "A WRITE Only longer than its RETH says",
                                t -> invalid(t, smallWrite(t).withDmaLength(WORD / 2)),
                                WRITE),
                        Case.of("bad-length-send", "A SEND First shorter than the MTU", RefusalCases::shortSend, SEND),
                        Case.of("bad-alignment", "An atomic between two words", RefusalCases::misaligned, ATOMIC))
                .map(Case::fatal)
                .toList();
    }

    private static void rnr(Tester t) {
        Draft send = t.make.send(WORD).getFirst();
        for (int i = 0; i < 2; i++) {
            t.send(send);
            t.expect.rnrNak(send);
        }
    }

    private static void wrongKeyThenRight(Tester t) {
        Draft write = smallWrite(t);
        denied(t, withWrongKey(write));
        t.send(write);
        t.expect.silence(Rule.ERROR_STATE, write.psn(), Seen::refuses);
    }

    /** The right may be missing from the region or from the QP, and the NAK differs. */
    private static void noRight(Tester t) {
        Draft write = smallWrite(t);
        t.send(write);
        t.expect.nak(Rule.ACCESS_NAK, write, Aeth.NAK_REMOTE_ACCESS_ERROR, Aeth.NAK_INVALID_REQUEST);
    }

    private static void middleAlone(Tester t) {
        invalid(t, t.make.write(START, 2 * t.mtu).getFirst().withOpcode(Opcode.WRITE_MIDDLE));
    }

    private static void firstTwice(Tester t) {
        List<Draft> send = t.make.send(3 * t.mtu);
        t.send(send.getFirst());
        invalid(t, send.get(1).withOpcode(Opcode.SEND_FIRST));
    }

    private static void shortFirst(Tester t) {
        invalid(t, t.make.write(START, 2 * t.mtu).getFirst().withPayload(t.make.bytes(t.mtu / 2)));
    }

    private static void shortSend(Tester t) {
        invalid(t, t.make.send(2 * t.mtu).getFirst().withPayload(t.make.bytes(t.mtu / 2)));
    }

    private static void misaligned(Tester t) {
        Draft add = t.make.fetchAdd(1);
        invalid(t, add.withAddress(add.address() + WORD / 2));
    }

    private static Draft smallWrite(Tester t) {
        return t.make.write(START, WORD).getFirst();
    }

    /** By one byte, if the region's length is known. */
    private static Draft pastEnd(Tester t, Draft request) {
        Terms.Region region = t.terms.region();
        return request.withAddress(region.address() + (region.length() > 0 ? region.length() - WORD + 1 : FAR));
    }

    private static void denied(Tester t, Draft request) {
        t.send(request);
        t.expect.nak(Rule.ACCESS_NAK, request, Aeth.NAK_REMOTE_ACCESS_ERROR);
    }

    private static void invalid(Tester t, Draft request) {
        t.send(request.withAckRequest(true));
        t.expect.nak(Rule.INVALID_NAK, request, Aeth.NAK_INVALID_REQUEST);
    }
}
