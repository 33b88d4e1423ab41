package io.sluice.tools.nic.conform.script;

import static io.sluice.tools.nic.conform.script.Ability.RPING;

import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Opcode;
import io.sluice.tools.text.Quantity;
import java.util.ArrayList;
import java.util.List;

/** The endpoint as a requester, which rping's server is. */
final class RequesterCases {
    private static final int RETRIES = 2;

    /** More repeats of a READ than its lost responses and the retry count can explain. */
    private static final int MOST_READS = 16;

    private RequesterCases() {}

    static List<Case> all() {
        return List.of(
                Case.of(
                        "requester-sizes",
                        "It READs and WRITEs from one byte to four packets",
                        RequesterCases::sizes,
                        RPING),
                Case.of("requester-psn-wrap-read", "Its READ crosses the wrap", RequesterCases::wrap, RPING)
                        .wrapping(2),
                Case.of("requester-psn-wrap-write", "Its WRITE crosses the wrap", RequesterCases::wrap, RPING)
                        .wrapping(7),
                Case.of("requester-nak", "Its WRITE loses its second packet", RequesterCases::nak, RPING),
                Case.of("requester-rnr", "Its SEND gets an RNR NAK", RequesterCases::rnr, RPING),
                Case.of("requester-lost-ack", "The ACK of its WRITE is lost", RequesterCases::lostAck, RPING)
                        .timed(),
                Case.of("requester-lost-response", "Its READ loses a middle response", t -> lostResponse(t, 1), RPING)
                        .timed(),
                Case.of(
                                "requester-lost-last-response",
                                "Its READ loses the last response",
                                t -> lostResponse(t, 3),
                                RPING)
                        .timed(),
                Case.of(
                                "requester-ack-for-read",
                                "Its READ gets an ACK in place of the response",
                                RequesterCases::ackForRead,
                                RPING)
                        .timed(),
                Case.of(
                                "requester-bad-icrc",
                                "A response to its READ has one bit changed",
                                RequesterCases::badIcrc,
                                RPING)
                        .timed(),
                Case.of("requester-retry-limit", "Its SEND is never acknowledged", RequesterCases::retryLimit, RPING)
                        .timed(RETRIES)
                        .fatal());
    }

    private static void sizes(Tester t) {
        Segments.sweep(t.mtu).forEach(new Ping(t)::round);
    }

    private static void wrap(Tester t) {
        Tester.acrossWrap(() -> new Ping(t).round(fourPackets(t)));
    }

    private static void nak(Tester t) {
        Ping ping = new Ping(t);
        List<Seen> write = upToWrite(t, ping);
        ping.nak(write.get(1), Aeth.KIND_NAK, Aeth.NAK_SEQUENCE_ERROR);
        for (Seen packet : write.subList(1, write.size())) {
            ping.again(Rule.GO_BACK_N, packet, write.getFirst().psn(), 0);
        }
        ping.finishAfterWrite(write);
    }

    private static void lostAck(Tester t) {
        Ping ping = new Ping(t);
        List<Seen> write = upToWrite(t, ping);
        ping.again(Rule.TIMEOUT, write.getFirst(), write.getFirst().psn(), t.timing.latestTimeoutPs());
        ping.finishAfterWrite(write);
    }

    private static void rnr(Tester t) {
        Ping ping = new Ping(t);
        Seen send = upToSend(t, ping, Long.BYTES);
        long timerPs = t.timing.rnrWaitPs();
        Seen nak = ping.nak(send, Aeth.KIND_RNR_NAK, t.timing.rnrTimer());
        Seen copy = ping.again(Rule.RNR_WAIT, send, send.psn(), timerPs);
        long waitedPs = copy.timePs() - nak.timePs();
        // A tenth less, for timers that go by an operating system's ticks.
        if (waitedPs < timerPs - timerPs / 10) {
            throw new Breach(
                    Rule.RNR_WAIT,
                    copy,
                    "came " + Quantity.DURATION.rounded(Math.max(0, waitedPs)) + " after a NAK that asked for "
                            + Quantity.DURATION.rounded(timerPs));
        }
        ping.ack(send);
        ping.finishAfterWrite(ping.offerSink(true));
    }

    private static void lostResponse(Tester t, int lost) {
        Ping ping = new Ping(t);
        Seen read = ping.offerSource(fourPackets(t));
        List<Draft> responses = new ArrayList<>(ping.responses(read, false));
        responses.remove(lost);
        t.send(responses);
        readAgain(t, ping, Rule.READ_AGAIN, read, lost);
    }

    /** A responder sends such an ACK when a request from before the READ is repeated. */
    private static void ackForRead(Tester t) {
        Ping ping = new Ping(t);
        Seen read = ping.offerSource(Long.BYTES);
        ping.ack(read);
        readAgain(t, ping, Rule.READ_AGAIN, read, 0);
    }

    private static void badIcrc(Tester t) {
        Ping ping = new Ping(t);
        Seen read = ping.offerSource(Long.BYTES);
        t.send(ping.responses(read, false).getFirst().withCorrupted(true));
        readAgain(t, ping, Rule.DROP_BAD_ICRC, read, 0);
    }

    /** Whether the rest of a READ starts with First or Middle is not confirmed, so the answers take turns. */
    private static void readAgain(Tester t, Ping ping, Rule rule, Seen read, int received) {
        long timerPs = t.timing.latestTimeoutPs();
        Seen request = ping.next(rule, read.psn(), "another READ", timerPs);
        int answers = 0;
        do {
            if (answers == MOST_READS) {
                throw new Breach(Rule.READ_AGAIN, request, "asks for what has been sent " + answers + " times");
            }
            ping.checkRepeatedRead(
                    rule,
                    read,
                    request,
                    answers == 0 ? received : Segments.count(read.reth().dmaLength(), t.mtu) - 1);
            t.send(ping.responses(request, answers++ % 2 == 1));
            request = ping.next(Rule.READ_AGAIN, read.psn(), "a SEND", timerPs);
        } while (request.opcode() == Opcode.READ_REQUEST);
        t.conversation.requests.addFirst(request);
        ping.finishAfterRead();
    }

    private static void retryLimit(Tester t) {
        Ping ping = new Ping(t);
        Seen send = upToSend(t, ping, Long.BYTES);
        long timerPs = t.timing.latestTimeoutPs();
        ping.again(Rule.TIMEOUT, send, send.psn(), timerPs);
        for (int repeats = 1; repeats <= RETRIES; repeats++) {
            Seen copy = ping.poll(send.psn(), timerPs + t.timing.quietPs());
            if (copy == null) {
                return;
            }
            if (repeats == RETRIES) {
                throw new Breach(Rule.RETRY_LIMIT, copy, "is retry " + (RETRIES + 1) + " of " + RETRIES);
            }
        }
    }

    private static Seen upToSend(Tester t, Ping ping, int size) {
        t.send(ping.responses(ping.offerSource(size), false));
        return ping.takeSend();
    }

    private static List<Seen> upToWrite(Tester t, Ping ping) {
        ping.ack(upToSend(t, ping, fourPackets(t)));
        return ping.offerSink(false);
    }

    private static int fourPackets(Tester t) {
        return 3 * t.mtu + 5;
    }
}
