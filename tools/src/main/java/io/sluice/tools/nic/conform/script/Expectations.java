package io.sluice.tools.nic.conform.script;

import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Awaits the endpoint's responses. ACKs of earlier PSNs may come at any time, so they are passed over, and their credit
 * codes are not judged. Each method is told which rule to blame.
 */
final class Expectations {
    private final Conversation conversation;
    private final Requests requests;
    private final Timing timing;
    private final int mtu;
    private @Nullable Seen lastSequenceNak;

    Expectations(Conversation conversation, Requests requests, Timing timing, int mtu) {
        this.conversation = conversation;
        this.requests = requests;
        this.timing = timing;
        this.mtu = mtu;
    }

    /** An ACK of the last request that could be executed. */
    void ack(Rule rule, Draft request) {
        ack(rule, request, Rule.MSN);
    }

    void ack(Rule rule, Draft request, Rule ofMsn) {
        String wanted = "an ACK of PSN " + request.psn();
        Seen ack = next(rule, request.psn(), wanted);
        if (!ack.isAck()) {
            throw instead(rule, ack, wanted);
        }
        if (ack.psn() != request.psn()) {
            throw new Breach(Rule.ACK_PSN, ack, "is beyond the last PSN sent, " + request.psn());
        }
        if (ack.aeth().msn() != request.msn()) {
            throw new Breach(ofMsn, ack, "has MSN " + ack.aeth().msn() + " after " + request.msn() + " messages");
        }
    }

    void sequenceNak(Rule rule, Draft missing) {
        lastSequenceNak = nak(rule, missing, Aeth.NAK_SEQUENCE_ERROR);
    }

    /** A NAK of this request's PSN, with one of these codes. */
    Seen nak(Rule rule, Draft request, int... codes) {
        String wanted = IntStream.of(codes)
                .mapToObj(code -> "0x6" + code)
                .collect(Collectors.joining(" or ", "NAK ", " of PSN " + request.psn()));
        Seen nak = next(rule, request.psn(), wanted);
        if (nak.psn() != request.psn() || IntStream.of(codes).noneMatch(nak::isNak)) {
            throw instead(rule, nak, wanted);
        }
        return nak;
    }

    void rnrNak(Draft request) {
        String wanted = "an RNR NAK of PSN " + request.psn();
        Seen nak = next(Rule.RNR_NAK, request.psn(), wanted);
        if (nak.psn() != request.psn() || !nak.refuses() || nak.aeth().kind() != Aeth.KIND_RNR_NAK) {
            throw instead(Rule.RNR_NAK, nak, wanted);
        }
    }

    /**
     * All the responses to a READ.
     *
     * @param resumed whether it asks for the rest of an earlier one, so that the first may be a Middle or a Last
     */
    void read(Rule rule, Draft request, Rule ofData, boolean resumed) {
        int count = Segments.count(request.dmaLength(), mtu);
        for (int i = 0; i < count; i++) {
            int psn = Psn.add(request.psn(), i);
            int opcode = Segments.READ_RESPONSE.opcode(i, count);
            String wanted = Opcode.name(opcode) + " (PSN " + psn + ")";
            Seen response = next(rule, request.psn(), wanted);
            boolean continues = resumed && response.opcode() == Segments.READ_RESPONSE.opcode(i + 1, count + 1);
            if (response.refuses() || response.psn() != psn || (response.opcode() != opcode && !continues)) {
                throw instead(rule, response, wanted);
            }
            int length = Math.min(mtu, request.dmaLength() - i * mtu);
            if (response.payload().length != length) {
                throw new Breach(rule, response, "has " + response.payload().length + " bytes, not " + length);
            }
            requests.checkData(ofData, response, request.address() + (long) i * mtu);
        }
    }

    Seen atomicAck(Rule rule, Draft request) {
        String wanted = "an atomic ACK of PSN " + request.psn();
        Seen ack = next(rule, request.psn(), wanted);
        if (ack.opcode() != Opcode.ATOMIC_ACKNOWLEDGE || ack.refuses() || ack.psn() != request.psn()) {
            throw instead(rule, ack, wanted);
        }
        return ack;
    }

    void atomicAck(Rule rule, Draft request, long original) {
        Seen ack = atomicAck(rule, request);
        if (ack.original() != original) {
            throw new Breach(rule, ack, String.format(Locale.ROOT, "returns 0x%x, not 0x%x", ack.original(), original));
        }
    }

    void cnp() {
        if (conversation.next(conversation.cnps, conversation.nowPs() + timing.patiencePs()) == null) {
            throw conversation.unanswered(Rule.CNP, "a CNP", timing.patiencePs());
        }
    }

    /** For a while, no response to this PSN or a later one, other than those that are tolerated. */
    void silence(Rule rule, int psn, Predicate<Seen> tolerated) {
        long deadlinePs = conversation.nowPs() + timing.quietPs();
        for (Seen seen = poll(psn, deadlinePs); seen != null; seen = poll(psn, deadlinePs)) {
            if (!tolerated.test(seen)) {
                throw instead(rule, seen, "silence");
            }
        }
    }

    private Seen next(Rule rule, int psn, String wanted) {
        Seen seen = poll(psn, conversation.nowPs() + timing.patiencePs());
        if (seen == null) {
            throw conversation.unanswered(rule, wanted, timing.patiencePs());
        }
        return seen;
    }

    private @Nullable Seen poll(int psn, long deadlinePs) {
        Seen seen = conversation.next(conversation.responses, deadlinePs);
        while (seen != null && seen.isAck() && Psn.isBefore(seen.psn(), psn)) {
            seen = conversation.next(conversation.responses, deadlinePs);
        }
        return seen;
    }

    private Breach instead(Rule rule, Seen seen, String wanted) {
        Seen earlier = lastSequenceNak;
        if (earlier != null && seen.isNak(Aeth.NAK_SEQUENCE_ERROR) && seen.psn() == earlier.psn()) {
            return new Breach(Rule.ONE_NAK, seen, "repeats frame " + earlier.number());
        }
        return new Breach(rule, seen, "came in place of " + wanted);
    }
}
