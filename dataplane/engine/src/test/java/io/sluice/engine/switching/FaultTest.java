package io.sluice.engine.switching;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decision;
import io.sluice.engine.DropReason;
import io.sluice.engine.config.FaultRule;
import io.sluice.engine.config.FaultRule.Action;
import io.sluice.engine.config.Span;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.offload.Stage;
import io.sluice.engine.offload.StageFailure;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

/** Host 0 sends to host 1, through a switch with fault rules. */
class FaultTest {
    private static final FaultRule DROP = FaultRule.of(Action.DROP);
    private static final int PDS = 42;

    @Test
    void aimsAtOneTransmissionOfOnePacketOfOneQpAcrossThePsnWrap() {
        var rule = DROP.withFlow(Span.of(1)).withPsn(Span.of(2)).withTransmission(new Span(1, 2));
        try (var rig = rig(rule)) {
            rig.receive(0, Packet.ack(0, 1).qp(70));
            send(rig, Packet.write(0, 1).qp(90), 10, 11, 12, 13);
            assertThat(rig.take(1)).hasSize(5);
            send(rig, Packet.write(0, 1).qp(80), 0xFFFFFE, 0xFFFFFF, 0, 1, 0, 1, 0, 1);
            assertThat(psns(rig)).containsExactly(0xFFFFFE, 0xFFFFFF, 1, 1, 0, 1);
            assertThat(rig.engine.faultCounts())
                    .containsExactly(new SwitchTables.Fault(0, "drop,flow=1,psn=2,transmission=1-2", 2, 2, 0));
            assertThat(rig.decisions)
                    .filteredOn(each -> each.decision() == Decision.FAULT_DROP)
                    .hasSize(2);
            assertThat(rig.count(0, DropReason.FAULT_RULE)).isEqualTo(2);
        }
    }

    @Test
    void aTransmissionThatAnEarlierRuleDroppedStillCounts() {
        var first = DROP.withQp(17).withPsn(Span.of(1)).withTransmission(Span.of(1));
        try (var rig = rig(first, first.withAction(Action.MARK).withTransmission(Span.of(2)))) {
            send(rig, Packet.write(0, 1), 5, 6, 6, 6);
            assertThat(rig.take(1)).map(Packet::ecn).containsExactly(2, 3, 2);
        }
    }

    @Test
    void countsTransmissionsOverAWindowThatMoves() {
        try (var rig = rig(DROP.withTransmission(Span.of(2)))) {
            send(rig, Packet.write(0, 1), 0, 1, 1, 4096, 4097, 4097, 0, 4096);
            assertThat(psns(rig)).containsExactly(0, 1, 4096, 4097, 0);
        }
    }

    @Test
    void aimsAtResponsesOnlyWhenAsked() {
        try (var rig = rig(DROP.withResponses(true).withPsn(Span.of(1)))) {
            send(rig, Packet.write(0, 1), 7, 8);
            send(rig, Packet.ack(0, 1), 100, 101, 102);
            assertThat(psns(rig)).containsExactly(7, 8, 100, 102);
        }
    }

    @Test
    void followsAPdcFromItsSynEvenOutOfOrderAndTakesAReusedOneAsNew() {
        try (var rig =
                rig(DROP.withQp(9).withFlow(Span.of(1)).withPsn(Span.of(0)).withTransmission(Span.of(1)))) {
            Stream.of(syn(8, 40, 0), syn(9, 500, 0), syn(9, 0, 1), syn(9, -1, 0), syn(9, -1, 0))
                    .forEach(each -> rig.receive(0, each));
            assertThat(rig.take(1)).containsExactly(syn(8, 40, 0), syn(9, 500, 0), syn(9, 0, 1), syn(9, -1, 0));
        }
    }

    @Test
    void followsOnlySoManyFlowsAndSaysSo() {
        try (var rig = rig(DROP.withTransmission(Span.of(1)))) {
            IntStream.range(0, 1030)
                    .forEach(qp -> rig.receive(0, Packet.write(0, 1).qp(2 + qp).payload(0)));
            assertThat(rig.engine.faultCounts().getFirst().overflows()).isEqualTo(6);
            assertThat(rig.take(1)).hasSize(6);
        }
    }

    @Test
    void choosesByPortFilterAndCount() {
        var odd = DROP.withPorts(List.of("p0"))
                .withFilter("infiniband.bth.psn & 1")
                .withEvery(2)
                .withNth(new Span(1, 4));
        try (var rig = rig(odd)) {
            IntStream.range(0, 4).forEach(_ -> rig.receive(2, Packet.write(2, 1).psn(1)));
            assertThat(rig.take(1)).hasSize(4);
            send(rig, Packet.write(0, 1), IntStream.range(0, 12).toArray());
            assertThat(psns(rig)).containsExactly(0, 1, 2, 4, 5, 6, 8, 9, 10, 11);
            rig.engine.clearFaultCounts();
            send(rig, Packet.write(0, 1), 1, 3);
            assertThat(rig.engine.faultCounts().getFirst())
                    .extracting("matches", "hits")
                    .containsExactly(2L, 0L);
        }
    }

    @Test
    void chanceFollowsTheSeed() {
        var runs = Stream.of(1, 1, 2)
                .map(seed -> {
                    try (var rig =
                            new Rig(Rig.ports(2).withSeed(seed).withFaults(List.of(DROP.withProbability(0.1))))) {
                        send(
                                rig,
                                Packet.write(0, 1).payload(0),
                                IntStream.range(0, 4000).toArray());
                        return psns(rig);
                    }
                })
                .toList();
        assertThat(runs.get(0)).isEqualTo(runs.get(1)).isNotEqualTo(runs.get(2)).hasSizeBetween(3530, 3670);
    }

    @Test
    void corruptsExactlyOneBitPastTheHeaders() {
        try (var rig = rig(FaultRule.of(Action.CORRUPT))) {
            for (int i = 0; i < 50; i++) {
                var sent = (i % 2 == 0 ? Packet.write(0, 1) : Packet.ack(0, 1)).build();
                rig.receive(0, sent);
                var got = rig.takeOne(1);
                var changed = BitSet.valueOf(sent.bytes());
                changed.xor(BitSet.valueOf(got.bytes()));
                assertThat(changed.cardinality()).isOne();
                assertThat(changed.nextSetBit(0) / 8).isGreaterThanOrEqualTo(i % 2 == 0 ? 54 : 58);
                assertThat(new Icrc().verify(new UnsafeBuffer(got.bytes()), 0, got.layout()))
                        .isFalse();
            }
        }
    }

    @Test
    void trimsOnlyWhatIsTrimmable() {
        try (var rig = rig(FaultRule.of(Action.TRIM))) {
            Stream.of(
                            Packet.write(0, 1).uet().tos(0, 2),
                            Packet.write(0, 1).uet().tos(46, 2),
                            Packet.write(0, 1).tos(0, 2))
                    .forEach(each -> rig.receive(0, each));
            var got = rig.take(1);
            assertThat(got).map(Packet::dscp).containsExactly(8, 46, 0);
            assertThat(got).map(each -> each.length() == 14 + 20 + 64).containsExactly(true, false, false);
        }
    }

    @Test
    void delaysByExactlyItsTimeAndAfterADuplicateMakesALateCopy() {
        var delay = FaultRule.of(Action.DELAY).withPsn(Span.of(1));
        try (var rig = rig(delay.withAction(Action.DUPLICATE), delay)) {
            send(rig, Packet.write(0, 1), 0, 1, 2);
            rig.after(Picos.MILLISECOND - 1);
            assertThat(psns(rig)).containsExactly(0, 1, 2);
            rig.assertConserved();
            rig.after(1);
            assertThat(psns(rig)).containsExactly(1);
        }
    }

    @Test
    void reordersWithinTheFlowOrGivesUpAfterItsDelay() {
        try (var rig = rig(FaultRule.of(Action.REORDER).withQp(17).withEvery(4).withDistance(2))) {
            send(rig, Packet.write(0, 1), 0, 1, 2, 3);
            send(rig, Packet.write(0, 1).qp(18), 50, 51);
            send(rig, Packet.write(0, 1), 4, 5, 6, 7, 8);
            assertThat(psns(rig)).containsExactly(0, 1, 2, 50, 51, 4, 5, 3, 6, 8);
            rig.after(Picos.MILLISECOND);
            assertThat(psns(rig)).containsExactly(7);
        }
    }

    @Test
    void heldLosslessFramesPauseTheirSenderAndGoWithTheirLink() {
        try (var rig = rig(FaultRule.of(Action.DELAY))) {
            int sent = 0;
            while (rig.take(0).stream().noneMatch(Packet::isPause)) {
                assertThat(sent++).isLessThan(10_000);
                send(rig, Packet.write(0, 1), sent);
            }
            assertThat(rig.count(0, PriorityCounter.RX_BUFFER_BYTES, 3)).isEqualTo(1058L * sent);
            rig.receive(2, Packet.write(2, 1));
            rig.engine.onLink(rig.nowPs, 0, false);
            assertThat(rig.count(0, DropReason.LINK_DOWN)).isEqualTo(sent);
            assertThat(rig.count(0, PriorityCounter.RX_BUFFER_BYTES, 3)).isZero();
            assertThat(rig.count(2, PortCounter.QUEUED_PACKETS)).isOne();
        }
    }

    @Test
    void aFullRuleLetsFramesPassAndSaysSo() {
        try (var rig = rig(FaultRule.of(Action.REORDER).withDistance(9))) {
            send(
                    rig,
                    Packet.write(0, 1).tos(0, 2).payload(0),
                    IntStream.range(0, 1026).toArray());
            assertThat(psns(rig)).containsExactly(1024, 1025);
            assertThat(rig.engine.faultCounts().getFirst().overflows()).isEqualTo(2);
        }
    }

    @Test
    void aStageChangesAnswersAndDrops() {
        var answer = new UnsafeBuffer(Packet.ack(1, 0).build().bytes());
        Stage stage = packet -> {
            int psn = packet.buffer().getByte(packet.offset() + packet.layout().rdmaOffset() + 11);
            if (psn == 1) {
                packet.answer(answer, 0, answer.capacity());
                packet.answer(answer, 0, 5);
            } else if (psn == 2) {
                TrafficClass.set(packet.buffer(), packet.offset(), packet.layout(), 0);
                packet.changed();
            } else if (psn == 3) {
                packet.buffer().putByte(packet.offset() + 14, (byte) 0);
                packet.changed();
            }
            return psn != 1;
        };
        try (var rig = new Rig(Rig.ports(2).withStages(List.of(stage)))) {
            send(rig, Packet.write(0, 1), 0, 1, 2, 3);
            assertThat(psns(rig)).containsExactly(0, 2);
            assertThat(rig.takeOne(0).bytes()).isEqualTo(answer.byteArray());
            assertThat(rig.count(1, PriorityCounter.TX_PACKETS, 0)).isOne();
            assertThat(Stream.of(DropReason.OFFLOAD, DropReason.RUNT, DropReason.BAD_IP_HEADER)
                            .map(each -> rig.count(0, each)))
                    .containsOnly(1L);
        }
    }

    @Test
    void aStageThatThrowsIsNamedAndLosesNoFrame() {
        class Careless implements Stage {
            @Override
            public boolean onPacket(io.sluice.engine.offload.Packet packet) {
                throw new IllegalStateException("oops");
            }
        }
        try (var rig = new Rig(Rig.ports(2).withStages(List.of(new Careless())))) {
            assertThatThrownBy(() -> send(rig, Packet.write(0, 1), 0))
                    .isInstanceOf(StageFailure.class)
                    .hasMessageContainingAll("Careless", "oops", "FaultTest.java:");
        }
    }

    /** It floods, so port 1 gets all that is sent to host 1. */
    private static Rig rig(FaultRule... rules) {
        return new Rig(Rig.ports(3).withFaults(List.of(rules)));
    }

    private static Packet syn(int pdc, int psn, int pastStart) {
        var buffer = new UnsafeBuffer(Packet.write(0, 1).uet().psn(psn).build().bytes());
        var request = new PdsRequest();
        request.wrap(buffer, PDS, buffer.capacity());
        request.syn(true).sourcePdc(pdc).startPsnOffset(pastStart);
        return new Packet(buffer.byteArray());
    }

    private static void send(Rig rig, Packet.Builder packet, int... psns) {
        IntStream.of(psns).forEach(psn -> rig.receive(0, packet.psn(psn)));
    }

    private static List<Integer> psns(Rig rig) {
        return rig.take(1).stream().map(Packet::psn).toList();
    }
}
