package io.sluice.tools.nic.conform;

import static io.sluice.codec.roce.Opcode.ACKNOWLEDGE;
import static io.sluice.codec.roce.Opcode.ATOMIC_ACKNOWLEDGE;
import static io.sluice.codec.roce.Opcode.FETCH_ADD;
import static io.sluice.codec.roce.Opcode.READ_REQUEST;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_LAST;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_MIDDLE;
import static io.sluice.codec.roce.Opcode.READ_RESPONSE_ONLY;
import static io.sluice.codec.roce.Opcode.SEND_LAST;
import static io.sluice.codec.roce.Opcode.SEND_ONLY;
import static io.sluice.codec.roce.Opcode.WRITE_FIRST;
import static io.sluice.codec.roce.Opcode.WRITE_LAST;
import static io.sluice.codec.roce.Opcode.WRITE_MIDDLE;
import static io.sluice.codec.roce.Opcode.WRITE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicEth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Deth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.cm.CmReq;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Rule;
import io.sluice.tools.nic.conform.script.Selection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sluice NICs that are each broken in one way. */
class BrokenNicsTest {
    /** @param cited how the frame that the report cites must be described */
    record Fault(Rule rule, String cases, String cited, Consumer<Saboteur> act) {
        @Override
        public String toString() {
            return rule.label() + " in " + cases;
        }
    }

    private static Fault fault(
            Rule rule, String cases, String cited, Predicate<Saboteur> when, Consumer<Saboteur> act) {
        return new Fault(rule, cases, cited, s -> {
            if (when.test(s)) {
                act.accept(s);
            }
        });
    }

    static Stream<Fault> faults() {
        return Stream.of(ofAnyPacket(), ofExecution(), ofRecovery(), ofRefusal(), ofRequester())
                .flatMap(List::stream);
    }

    private static List<Fault> ofAnyPacket() {
        return List.of(
                fault(Rule.ICRC, "write-sizes", "ACK", Saboteur::sendsAck, s -> {
                    s.bth().migrationRequest(!s.bth().migrationRequest());
                    s.mendsIcrc(false);
                }),
                fault(
                        Rule.HEADER,
                        "send-sizes",
                        "ACK",
                        Saboteur::sendsAck,
                        s -> s.bth().version(1)),
                fault(
                        Rule.HEADER,
                        "send-immediate",
                        "ACK",
                        Saboteur::sendsAck,
                        s -> s.bth().partitionKey(0)),
                fault(
                        Rule.DESTINATION_QP,
                        "ce-cnp",
                        "CNP",
                        s -> s.sends(Opcode.CNP),
                        s -> s.bth().destinationQp(0x20)),
                fault(Rule.PADDING, "read-sizes", "RC READ", s -> s.sends(READ_RESPONSE_ONLY), Saboteur::unpad),
                fault(
                        Rule.PADDING,
                        "write-immediate",
                        "a packet",
                        Saboteur::sendsAck,
                        s -> s.bth().padCount(1)),
                fault(Rule.DROP_BAD_ICRC, "bad-icrc", "ACK", _ -> true, s -> s.mendsIcrc(true)),
                fault(Rule.DROP_BAD_ICRC, "requester-bad-icrc", "RC SEND Only", _ -> true, s -> s.mendsIcrc(true)),
                fault(
                        Rule.PSN_WRAP,
                        "*psn-wrap*",
                        "",
                        s -> s.bth().psn() == 0 && s.bth().destinationQp() != Mad.QP,
                        s -> s.bth().psn(1)),
                fault(Rule.NO_STRAY, "ce-marked", "NAK 0x63", Saboteur::sendsAck, s -> s.sendLater(s.copy(), 0x63)));
    }

    private static List<Fault> ofExecution() {
        return List.of(
                fault(
                        Rule.ACK,
                        "write-ack-request",
                        "RC WRITE First",
                        s -> s.gets(WRITE_FIRST),
                        s -> s.bth().ackRequest(false)),
                fault(
                        Rule.ACK_PSN,
                        "write-sizes",
                        "ACK",
                        Saboteur::sendsAck,
                        s -> s.bth().psn(s.bth().psn() + 1)),
                fault(
                        Rule.MSN,
                        "send-sizes",
                        "ACK",
                        Saboteur::sendsAck,
                        s -> s.aeth().msn(s.aeth().msn() - 1)),
                fault(Rule.WRITE_DATA, "write-read-back", "RC READ", s -> s.gets(WRITE_LAST), Saboteur::flipPayload),
                fault(
                        Rule.READ_RESPONSE,
                        "read-sizes",
                        "RC READ",
                        s -> s.sends(READ_RESPONSE_LAST),
                        s -> s.bth().opcode(READ_RESPONSE_ONLY)),
                fault(
                        Rule.READ_DATA,
                        "read-sizes",
                        "RC READ",
                        s -> s.gets(READ_REQUEST),
                        s -> s.reth().virtualAddress(s.reth().virtualAddress() & ~3)),
                fault(
                        Rule.ATOMIC_RESULT,
                        "atomic-*",
                        "RC Atomic",
                        s -> s.sends(ATOMIC_ACKNOWLEDGE),
                        s -> s.atomicAck()
                                .original(Long.reverseBytes(s.atomicAck().original()))),
                fault(
                        Rule.EMPTY_NEEDS_NO_KEY,
                        "read-empty",
                        "NAK 0x62",
                        s -> s.gets(READ_REQUEST),
                        s -> s.reth().dmaLength(1)),
                fault(
                        Rule.EMPTY_NEEDS_NO_KEY,
                        "write-empty",
                        "NAK 0x62",
                        Saboteur::sendsAck,
                        s -> s.aeth().syndrome(0x62)),
                fault(Rule.CE_ACCEPTED, "ce-marked", "RC WRITE Last", Saboteur::getsMarked, Saboteur::drop),
                fault(Rule.CNP, "ce-cnp", "RC WRITE Last", s -> s.sends(Opcode.CNP), Saboteur::drop),
                fault(
                        Rule.CNP_FORMAT,
                        "ce-cnp",
                        "CNP",
                        s -> s.sends(Opcode.CNP),
                        s -> s.bth().psn(7)));
    }

    private static List<Fault> ofRecovery() {
        return List.of(
                fault(
                        Rule.SEQUENCE_NAK,
                        "lost-send,lost-write,lost-read",
                        "NAK 0x60",
                        s -> s.sendsNak(0x60),
                        s -> s.bth().psn(s.bth().psn() + 1)),
                fault(
                        Rule.ONE_NAK,
                        "lost-send,lost-write,lost-read",
                        "NAK 0x60",
                        s -> s.sendsNak(0x60),
                        s -> s.sendLater(s.copy(), 0x60)),
                fault(
                        Rule.DUPLICATE_ACK,
                        "lost-ack-send",
                        "RC SEND Last",
                        s -> s.isRepeat && s.sendsAck(),
                        Saboteur::drop),
                fault(
                        Rule.EXECUTE_ONCE,
                        "lost-ack-send",
                        "ACK",
                        s -> s.isRepeat && s.sendsAck(),
                        s -> s.aeth().msn(s.aeth().msn() + 1)),
                fault(
                        Rule.EXECUTE_ONCE,
                        "lost-ack-write",
                        "RC READ",
                        s -> s.isRepeat && s.gets(WRITE_FIRST),
                        Saboteur::store),
                fault(
                        Rule.EXECUTE_ONCE,
                        "lost-ack-atomic",
                        "RC Atomic",
                        s -> s.isRepeat && s.gets(FETCH_ADD),
                        s -> s.rig.region.putLong(
                                0,
                                s.rig.region.getLong(0)
                                        + s.view(new AtomicEth(), Bth.LENGTH).swapOrAdd())),
                fault(
                        Rule.DUPLICATE_READ,
                        "lost-read-response",
                        "RC READ Request",
                        s -> s.isRepeat && s.gets(READ_REQUEST),
                        Saboteur::drop),
                fault(
                        Rule.DUPLICATE_ATOMIC,
                        "lost-ack-atomic",
                        "RC Atomic",
                        s -> s.isRepeat && s.sends(ATOMIC_ACKNOWLEDGE),
                        s -> s.atomicAck().original(s.rig.region.getLong(0))));
    }

    private static List<Fault> ofRefusal() {
        return List.of(
                fault(
                        Rule.RNR_NAK,
                        "rnr",
                        "ACK",
                        s -> s.isRepeat && s.sends(ACKNOWLEDGE),
                        s -> s.aeth().syndrome(0x1F)),
                fault(
                        Rule.ACCESS_NAK,
                        "bad-key-write",
                        "ACK",
                        s -> s.gets(WRITE_ONLY),
                        s -> s.reth().remoteKey(s.rig.region.key())),
                fault(
                        Rule.ACCESS_NAK,
                        "bad-key-*,bad-range-*,bad-right",
                        "NAK 0x63",
                        s -> s.sendsNak(0x62),
                        s -> s.aeth().syndrome(0x63)),
                fault(
                        Rule.INVALID_NAK,
                        "bad-order-*,bad-length-*,bad-alignment",
                        "RC",
                        s -> s.sendsNak(0x61),
                        Saboteur::drop),
                new Fault(Rule.ERROR_STATE, "bad-key-write", "ACK", s -> {
                    if (s.sendsNak(0x62)) {
                        s.kept = s.copy();
                    } else if (s.kept != null && s.gets(WRITE_ONLY)) {
                        s.sendLater(s.kept, 0x1F);
                    }
                }));
    }

    private static List<Fault> ofRequester() {
        return List.of(
                fault(
                        Rule.REQUEST_PSN,
                        "requester-sizes",
                        "RC READ Request",
                        s -> s.sends(READ_REQUEST),
                        s -> s.bth().psn(s.bth().psn() + 1)),
                fault(
                        Rule.REQUEST,
                        "requester-sizes",
                        "RC WRITE First",
                        s -> s.sends(WRITE_FIRST),
                        s -> s.reth().dmaLength(s.rig.mtu)),
                fault(
                        Rule.REQUEST,
                        "requester-sizes",
                        "RC SEND Last",
                        s -> s.sends(SEND_ONLY),
                        s -> s.bth().opcode(SEND_LAST)),
                fault(
                        Rule.REQUEST_DATA,
                        "requester-sizes",
                        "RC WRITE Middle",
                        s -> s.gets(READ_RESPONSE_MIDDLE),
                        Saboteur::flipPayload),
                fault(
                        Rule.GO_BACK_N,
                        "requester-nak",
                        "NAK 0x60",
                        s -> s.gets(ACKNOWLEDGE) && s.aeth().syndrome() == 0x60,
                        Saboteur::drop),
                fault(
                        Rule.GO_BACK_N,
                        "requester-nak",
                        "RC WRITE First",
                        s -> s.gets(ACKNOWLEDGE) && s.aeth().syndrome() == 0x60,
                        s -> s.bth().psn(s.bth().psn() - 1)),
                fault(
                        Rule.TIMEOUT,
                        "requester-lost-ack",
                        "RC WRITE Middle",
                        s -> s.isRepeat && s.sends(WRITE_FIRST),
                        Saboteur::drop),
                fault(
                        Rule.SAME_AGAIN,
                        "requester-nak",
                        "RC WRITE Middle",
                        s -> s.isRepeat && s.sends(WRITE_MIDDLE),
                        Saboteur::flipPayload),
                fault(
                        Rule.READ_AGAIN,
                        "requester-lost-*response",
                        "RC READ Request",
                        s -> s.sends(READ_REQUEST),
                        s -> s.reth().virtualAddress(s.reth().virtualAddress() & ~0xFFFF)),
                fault(
                        Rule.READ_AGAIN,
                        "requester-ack-for-read",
                        "ACK",
                        s -> s.isRepeat && s.sends(READ_REQUEST),
                        Saboteur::drop),
                fault(
                        Rule.RNR_WAIT,
                        "requester-rnr",
                        "RC SEND Only",
                        s -> s.gets(ACKNOWLEDGE) && s.aeth().kind() == Aeth.KIND_RNR_NAK,
                        s -> s.aeth().code(s.aeth().code() - 1)),
                fault(
                        Rule.RETRY_LIMIT,
                        "requester-retry-limit",
                        "RC SEND Only",
                        s -> s.gets(Opcode.UD | SEND_ONLY)
                                && s.view(new Mad(), Bth.LENGTH + Deth.LENGTH).attribute() == Mad.CM_REQ,
                        s -> s.view(new CmReq(), Bth.LENGTH + Deth.LENGTH + Mad.LENGTH)
                                .retryCount(3)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void isNamed(Fault fault) {
        var saboteur = new Saboteur(fault.act());
        try (var rig = new Rig(saboteur)) {
            saboteur.rig = rig.rping().resettableQps();
            for (var outcome : rig.run(fault.cases().split(",", -1))) {
                var breach = outcome.breach();
                assertThat(breach)
                        .as("%s: %s", outcome.test().name(), outcome.note())
                        .isNotNull();
                assertThat(breach.rule()).as(breach.detail()).isEqualTo(fault.rule());
                String cited = outcome.transcript().get(breach.frame() - 1).toString();
                assertThat(cited).as(breach.detail()).startsWith(fault.cited());
                assertThat(breach.detail()).startsWith(cited);
            }
        }
    }

    @Test
    void everyRuleAndEveryCaseHasAFault() {
        assertThat(faults().map(Fault::rule)).contains(Rule.values());
        var patterns = faults().flatMap(fault -> Stream.of(fault.cases().split(",", -1)))
                .toList();
        assertThat(Selection.of(Case.all(), Case::name, patterns, List.of()).stream()
                        .map(Case::name))
                .containsExactlyElementsOf(Case.all().stream().map(Case::name).toList());
    }

    /** What the standard leaves open, or what is not confirmed of it. */
    @Test
    void oddButAllowedWaysPass() {
        var saboteur = new Saboteur(s -> {
            if (s.sendsAck()) {
                s.bth().migrationRequest(true).reservedAfterBecn(0x10).partitionKey(0x7FFF);
                s.sendLater(s.copy(), 0x06);
            }
        });
        try (var rig = new Rig(saboteur)) {
            saboteur.rig = rig.rping().resettableQps();
            assertThat(rig.run()).extracting(Outcome::verdict).containsOnly(Outcome.Verdict.PASS);
        }
    }
}
