package io.sluice.tools.nic.conform.script;

import static io.sluice.tools.nic.conform.script.Ability.ATOMIC;
import static io.sluice.tools.nic.conform.script.Ability.READ;
import static io.sluice.tools.nic.conform.script.Ability.SEND;
import static io.sluice.tools.nic.conform.script.Ability.WRITE;

import io.sluice.codec.roce.Psn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Requests that the endpoint must execute, though some are lost, repeated, damaged or marked. */
final class ResponderCases {
    /** Clear of the atomics' word. */
    static final int START = 16;

    private static final int SMALL = 24;
    private static final int BEFORE_WRAP = 2;
    private static final long ADDEND = 0x0102_0304_0506_0708L;

    private ResponderCases() {}

    static List<Case> all() {
        return List.of(
                Case.of(
                                "psn-wrap-write",
                                "A WRITE, a gap and a repeat across the wrap",
                                ResponderCases::wrapWrite,
                                WRITE)
                        .wrapping(BEFORE_WRAP),
                Case.of("psn-wrap-read", "A READ whose responses cross the wrap", ResponderCases::wrapRead, READ)
                        .wrapping(BEFORE_WRAP),
                Case.of("send-sizes", "SENDs from no bytes to four packets", t -> sends(t, Segments.SEND), SEND),
                Case.of(
                        "send-immediate",
                        "SENDs of each size with immediate data",
                        t -> sends(t, Segments.SEND_IMMEDIATE),
                        SEND),
                Case.of("write-sizes", "WRITEs from one byte to four packets", t -> writes(t, Segments.WRITE), WRITE),
                Case.of(
                        "write-immediate",
                        "WRITEs of each size with immediate data",
                        t -> writes(t, Segments.WRITE_IMMEDIATE),
                        WRITE,
                        SEND),
                Case.of(
                        "write-read-back",
                        "Each size is read back with its neighbours",
                        ResponderCases::readBack,
                        WRITE,
                        READ),
                Case.of("write-empty", "A WRITE of no bytes with a wrong key", ResponderCases::emptyWrite, WRITE),
                Case.of("write-ack-request", "AckReq on every packet of a WRITE", ResponderCases::ackEach, WRITE),
                Case.of("read-sizes", "READs from one byte to four packets", ResponderCases::reads, READ),
                Case.of("read-empty", "A READ of no bytes with a wrong key", ResponderCases::emptyRead, READ),
                Case.of("atomic-fetch-add", "Additions, with carries", ResponderCases::fetchAdd, ATOMIC),
                Case.of(
                        "atomic-compare-swap",
                        "A swap that matches, and one that does not",
                        ResponderCases::compareSwap,
                        ATOMIC),
                Case.of(
                        "lost-send",
                        "A SEND loses its second packet",
                        t -> lose(t, t.make.send(3 * t.mtu + 1), 1),
                        SEND),
                Case.of(
                        "lost-write",
                        "WRITEs lose their first, a middle and their last packet",
                        ResponderCases::lostWrites,
                        WRITE),
                Case.of("lost-read", "A READ request is lost before a later one", ResponderCases::lostRead, READ),
                Case.of("lost-ack-send", "A SEND is repeated", t -> repeat(t, () -> t.make.send(t.mtu + 1)), SEND),
                Case.of(
                        "lost-ack-write",
                        "A WRITE is repeated after a newer one",
                        ResponderCases::repeatedWrite,
                        WRITE),
                Case.of("lost-ack-atomic", "An atomic is repeated", ResponderCases::repeatedAtomic, ATOMIC),
                Case.of(
                        "lost-read-response",
                        "A READ is repeated, whole and from its middle",
                        ResponderCases::repeatedRead,
                        READ),
                Case.of("bad-icrc", "A WRITE with one bit changed", ResponderCases::badIcrc, WRITE),
                Case.of("ce-marked", "WRITEs marked CE are executed", ResponderCases::marked, WRITE),
                Case.of(Case.OF_CNPS, "WRITEs marked CE bring a CNP", ResponderCases::cnp, WRITE));
    }

    private static void wrapWrite(Tester t) {
        while (Psn.distance(t.make.nextPsn(), 0) > BEFORE_WRAP) {
            t.deliver(t.make.write(START, SMALL));
        }
        Tester.acrossWrap(() -> {
            List<Draft> write = t.make.write(START, 3 * t.mtu + 1);
            lose(t, write, 1);
            t.send(write.getFirst().withAckRequest(true));
            t.expect.ack(Rule.DUPLICATE_ACK, write.getLast());
        });
    }

    private static void wrapRead(Tester t) {
        while (Psn.distance(t.make.nextPsn(), 0) > BEFORE_WRAP) {
            t.read(START, SMALL, Rule.READ_DATA);
        }
        Tester.acrossWrap(() -> {
            repeatedRead(t);
            t.read(START, SMALL, Rule.READ_DATA);
        });
    }

    private static void sends(Tester t, Segments kind) {
        t.deliver(t.make.message(kind, 0, new byte[0]));
        Segments.sweep(t.mtu).forEach(size -> t.deliver(t.make.message(kind, 0, t.make.bytes(size))));
    }

    /** The longest goes first and each starts a byte earlier, so that the final memory shows something of all. */
    private static void writes(Tester t, Segments kind) {
        List<Integer> sizes = Segments.sweep(t.mtu);
        for (int i = sizes.size() - 1; i >= 0; i--) {
            t.deliver(t.make.write(kind, START + i, sizes.get(i)));
        }
    }

    private static void readBack(Tester t) {
        t.deliver(t.make.write(START, 3 * t.mtu + SMALL));
        for (int size : Segments.sweep(t.mtu)) {
            t.deliver(t.make.write(START + 5, size));
            t.read(START, size + 12, Rule.WRITE_DATA);
        }
    }

    private static void emptyWrite(Tester t) {
        Draft write = withWrongKey(t.make.write(START, 0).getFirst());
        t.send(write);
        t.expect.ack(Rule.EMPTY_NEEDS_NO_KEY, write);
    }

    private static void ackEach(Tester t) {
        for (Draft packet : t.make.write(START, 2 * t.mtu + 1)) {
            t.deliver(List.of(packet.withAckRequest(true)));
        }
    }

    /** The first shows what the memory holds. */
    private static void reads(Tester t) {
        t.read(START, 3 * t.mtu + SMALL, Rule.READ_DATA);
        List<Integer> sizes = Segments.sweep(t.mtu);
        for (int i = 0; i < sizes.size(); i++) {
            t.read(START + i, sizes.get(i), Rule.READ_DATA);
        }
    }

    private static void emptyRead(Tester t) {
        Draft read = withWrongKey(t.make.read(START, 0));
        t.send(read);
        t.expect.read(Rule.EMPTY_NEEDS_NO_KEY, read, Rule.READ_DATA, false);
    }

    private static void fetchAdd(Tester t) {
        long value = currentWord(t);
        for (long add : new long[] {1, ADDEND, -1, 0xFFFF_FFFFL, 0}) {
            atomic(t, Rule.ATOMIC_RESULT, t.make.fetchAdd(add), value);
            value += add;
        }
    }

    private static void compareSwap(Tester t) {
        long value = currentWord(t);
        atomic(t, Rule.ATOMIC_RESULT, t.make.compareSwap(value ^ Long.MIN_VALUE, ADDEND), value);
        atomic(t, Rule.ATOMIC_RESULT, t.make.compareSwap(value, value + ADDEND), value);
        atomic(t, Rule.ATOMIC_RESULT, t.make.fetchAdd(0), value + ADDEND);
    }

    private static void lostWrites(Tester t) {
        int length = 3 * t.mtu + 1;
        lose(t, t.make.write(START, length), 0);
        lose(t, t.make.write(START, length), 1);
        List<Draft> two = new ArrayList<>(t.make.write(START, t.mtu + 1));
        two.addAll(t.make.write(START + 1, t.mtu + 1));
        lose(t, two, 1);
        t.readBackIfAllowed(START, length, Rule.WRITE_DATA);
    }

    /** Sends all but one of the packets and, after the NAK, goes back to it. */
    private static void lose(Tester t, List<Draft> packets, int lost) {
        t.send(packets.subList(0, lost));
        t.send(packets.subList(lost + 1, packets.size()));
        t.expect.sequenceNak(Rule.SEQUENCE_NAK, packets.get(lost));
        t.deliver(packets.subList(lost, packets.size()));
    }

    private static void lostRead(Tester t) {
        Draft lost = t.make.read(START, t.mtu + 1);
        Draft later = t.make.read(START, SMALL);
        t.send(later);
        t.expect.sequenceNak(Rule.SEQUENCE_NAK, lost);
        for (Draft read : List.of(lost, later)) {
            t.send(read);
            t.expect.read(Rule.READ_RESPONSE, read, Rule.READ_DATA, false);
        }
    }

    private static void repeatedWrite(Tester t) {
        repeat(t, () -> t.make.write(START, t.mtu + 1));
        t.readBackIfAllowed(START, t.mtu + 1, Rule.EXECUTE_ONCE);
    }

    /** Delivers two messages, and the first again. The MSN then tells how many were executed. */
    private static void repeat(Tester t, Supplier<List<Draft>> messages) {
        List<Draft> older = messages.get();
        t.deliver(older);
        List<Draft> newer = messages.get();
        t.deliver(newer);
        t.send(older);
        t.expect.ack(Rule.DUPLICATE_ACK, newer.getLast(), Rule.EXECUTE_ONCE);
    }

    private static void repeatedAtomic(Tester t) {
        long value = currentWord(t);
        Draft add = t.make.fetchAdd(ADDEND);
        atomic(t, Rule.ATOMIC_RESULT, add, value);
        atomic(t, Rule.DUPLICATE_ATOMIC, add, value);
        atomic(t, Rule.EXECUTE_ONCE, t.make.fetchAdd(0), value + ADDEND);
    }

    private static void repeatedRead(Tester t) {
        Draft read = t.make.read(START, 3 * t.mtu + 1);
        t.send(read);
        t.expect.read(Rule.READ_RESPONSE, read, Rule.READ_DATA, false);
        for (int received : new int[] {0, 1, 3}) {
            Draft rest = read.withPsn(Psn.add(read.psn(), received))
                    .withAddress(read.address() + (long) received * t.mtu)
                    .withDmaLength(read.dmaLength() - received * t.mtu);
            t.send(rest);
            t.expect.read(Rule.DUPLICATE_READ, rest, Rule.DUPLICATE_READ, received > 0);
        }
    }

    /** The NAK for the next request shows that the first was dropped, however slow the endpoint is. */
    private static void badIcrc(Tester t) {
        Draft first = t.make.write(START, SMALL).getFirst();
        Draft second = t.make.write(START + SMALL, SMALL).getFirst();
        t.send(first.withCorrupted(true));
        t.expect.silence(Rule.DROP_BAD_ICRC, first.psn(), _ -> false);
        t.send(second);
        t.expect.sequenceNak(Rule.DROP_BAD_ICRC, first);
        t.deliver(List.of(first, second));
    }

    private static void marked(Tester t) {
        List<Draft> write = t.make.write(START, 2 * t.mtu + 1);
        write.forEach(packet -> t.send(packet.withMarked(true)));
        t.expect.ack(Rule.CE_ACCEPTED, write.getLast());
    }

    private static void cnp(Tester t) {
        marked(t);
        t.expect.cnp();
    }

    static Draft withWrongKey(Draft request) {
        return request.withKey(request.key() ^ 0x5A);
    }

    private static long currentWord(Tester t) {
        Draft look = t.make.fetchAdd(0);
        t.send(look);
        return t.expect.atomicAck(Rule.ATOMIC_RESULT, look).original();
    }

    private static void atomic(Tester t, Rule rule, Draft request, long original) {
        t.send(request);
        t.expect.atomicAck(rule, request, original);
    }
}
