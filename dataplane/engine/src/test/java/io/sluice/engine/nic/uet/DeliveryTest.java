package io.sluice.engine.nic.uet;

import static io.sluice.engine.nic.uet.Talk.MTU;
import static io.sluice.engine.nic.uet.Talk.US;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.path.Csig;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.ReturnCode;
import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.nic.Faults;
import io.sluice.engine.nic.Sent;
import io.sluice.engine.nic.TwoNics;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.tss.CounterBlocks;
import io.sluice.engine.nic.tss.TssConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.AddressBook;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packet delivery sublayer, as conversations. The round trip is 3 us, so a timeout is 24 and a PDC idles out in 300. */
class DeliveryTest {
    @Test
    void opensWithItsFirstDataAndClosesWhenIdle() {
        try (Talk talk = talk(Service.RUD)) {
            talk.a.post(talk.write(0, 2 * MTU));
            assertThat(talk.run(20))
                    .containsExactly("a RUD 0 syn", "a RUD 1 syn ar", "b ACK 0 through 0", "b ACK 1 through 1");
            talk.a.post(talk.write(0, 4));
            assertThat(talk.run(250)).containsExactly("a RUD 2 ar", "b ACK 2 through 2");

            assertThat(talk.run(1000)).containsExactly("a close", "b ACK 3 through 3");
            assertThat(Stream.of(talk.a, talk.b))
                    .allMatch(end -> end.count("uet_pdcs") == 0 && end.count("uet_pdcs_closed") == 1);
        }
    }

    @Test
    void anyFirstPacketOpensThePdc() {
        try (Talk talk = talk(Service.RUD)) {
            talk.once("a RUD 0", frame -> later(talk, frame, 3));
            talk.a.post(talk.write(0, 2 * MTU));

            assertThat(talk.run(20))
                    .endsWith("b ACK 1 through -1", "b ACK 0 through 1")
                    .hasSize(4);
            assertThat(talk.b.bytes(0, 2 * MTU)).isEqualTo(talk.a.bytes(0, 2 * MTU));
        }
    }

    @Test
    void acknowledgesEverySixteenKibibytes() {
        try (Talk talk = opened(Service.RUD, uet -> uet.withCongestion(Controls.NONE))) {
            talk.a.post(talk.write(0, 32 * MTU));

            // The first asks for one, since it follows a pause. Each counts as 1,132 bytes.
            assertThat(talk.run(20).stream().filter(line -> line.startsWith("b")))
                    .containsExactly(
                            "b ACK 1 through 1", "b ACK 16 through 16", "b ACK 31 through 31", "b ACK 32 through 32");
        }
    }

    @ParameterizedTest
    @CsvSource({"true,a RUD 2 ar", "false,a RUD 2"})
    void eachMessageAsksForAnAckUnlessThatIsTurnedOff(boolean standard, String middle) {
        var acks = standard ? AckPolicy.DEFAULT : AckPolicy.DEFAULT.withEachMessage(false);
        try (Talk talk = opened(Service.RUD, uet -> uet.withAcks(acks))) {
            for (int i = 0; i < 3; i++) {
                talk.a.post(talk.write(0, MTU));
            }
            assertThat(talk.run(20)).startsWith("a RUD 1 ar", middle, "a RUD 3 ar");
        }
    }

    /** A switch stands still, and then sends what it has: control packets at once, and data as its port allows. */
    @ParameterizedTest
    @CsvSource({"15,1", "22,0", "40,1", "200,3"})
    void aStallCostsAFewResendsAndNotTheWindow(int microseconds, long resends) {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            long[] freeAtPs = {talk.link.nowPs() + microseconds * US};
            long endPs = freeAtPs[0];
            talk.link.filter = frame -> {
                long waitPs = (frame.isTrimmable() ? freeAtPs[0] : endPs) - talk.link.nowPs();
                if (frame.side() == 1 || waitPs <= 0) {
                    return frame;
                }
                freeAtPs[0] += frame.isTrimmable() ? US / 12 : 0;
                talk.link.after(waitPs, () -> talk.link.deliver(1, frame));
                return null;
            };
            talk.a.post(talk.write(0, 200 * MTU));
            talk.run(microseconds + 100);
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
            assertThat(talk.a.count("uet_timeouts") + talk.a.count("uet_early_losses"))
                    .isEqualTo(resends);
            assertThat(talk.a.count("retransmitted_packets")).isEqualTo(resends);
        }
    }

    @Test
    void theAnswerToOneResendShowsThatAWholeWindowWasLost() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            talk.link.faults = Faults.BLACK_HOLE;
            talk.a.post(talk.write(0, 200 * MTU));
            talk.run(23);
            long window = talk.a.count("uet_tx_requests") - 1;
            talk.link.faults = Faults.NONE;
            talk.run(5);
            assertThat(talk.a.count("uet_timeouts")).isOne();
            assertThat(talk.a.count("uet_early_losses")).isEqualTo(window - 1);
            talk.run(500);
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
        }
    }

    @Test
    void aFullWindowFailsAsSoonAsOnePacket() {
        try (Talk talk = opened(Service.RUD, uet -> uet.withTiming(Timing.DEFAULT.withRetries(3)))) {
            talk.link.faults = Faults.BLACK_HOLE;
            talk.a.post(talk.write(0, 200 * MTU));
            talk.run(359);
            assertThat(talk.a.done()).isEmpty();
            talk.run(2);
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.RETRY_EXC_ERR);
        }
    }

    @Test
    void aSilentPeerHoldsRudisWindowOnlyOnce() {
        var address = IpAddress.parse("10.0.0.9");
        UnaryOperator<NicConfig> changes = nic -> nic.withNeighbours(List.of(new RouterConfig.Neighbour(address, 2)))
                .withUet(nic.uet().withTiming(Timing.DEFAULT.withRetries(0)));
        try (Talk talk = new Talk(Service.RUDI, changes, pair -> pair)) {
            int silent = talk.a.nic.addressBook().add(address, 1, 0);
            for (int i = 0; i < 10; i++) {
                talk.a.post(talk.write(0, 100 * MTU).to(silent));
            }
            talk.a.post(talk.write(0, 4));
            talk.run(30);
            assertThat(talk.a.done())
                    .hasSize(11)
                    .filteredOn(done -> done.status() == Status.RETRY_EXC_ERR)
                    .hasSize(10);
        }
    }

    @Test
    void aRateCoversTheTelemetryToo() {
        long rateBps = 1_000_000_000;
        Controls paced = Controls.needing(Set.of(Need.TELEMETRY), _ -> new CongestionControl() {
            @Override
            public long rateBps(long nowPs) {
                return rateBps;
            }
        });
        try (Talk talk = opened(Service.RUD, uet -> uet.withCongestion(paced))) {
            talk.link.sent.clear();
            talk.a.post(talk.write(0, 10 * MTU));
            talk.run(200);
            var data =
                    talk.link.sent.stream().filter(frame -> frame.side() == 0).toList();
            // The nominal size, and the trace's 140 bytes.
            assertThat(data.get(9).atPs() - data.get(8).atPs()).isEqualTo((1132 + 140) * 8 * Picos.SECOND / rateBps);
        }
    }

    @Test
    void anOfferedPsnOutlastsTheLongestTimeout() {
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withTss(Talk.tss()))) {
            talk.link.filter = frame -> frame.side() == 0 && talk.a.count("uet_rx_nacks") > 0 ? null : frame;
            talk.a.post(talk.write(0, 4));
            // The next resend is the first after a wait of 32 timeouts.
            talk.run(800);
            talk.link.filter = frame -> frame;
            talk.run(730);
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
            assertThat(talk.b.count("uet_pdcs_failed")).isZero();
        }
    }

    @Test
    void aRestartWithTheSameSeedAcceptsNoRecordedPacket() {
        List<Sent> recorded;
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withTss(Talk.tss()))) {
            assertThat(talk.finish(talk.fetchAdd(0, 1)).status()).isEqualTo(Status.SUCCESS);
            recorded =
                    talk.link.sent.stream().filter(frame -> frame.side() == 0).toList();
        }
        var later = new TssConfig(Talk.tss().domain(), 0, 0, CounterBlocks.from(CounterBlocks.PACKETS));
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withTss(later))) {
            recorded.forEach(frame -> talk.link.deliver(1, frame));
            assertThat(talk.b.count("tss_authentic")).isGreaterThan(1);
            assertThat(talk.b.count("rx_data_packets")).isZero();
        }
    }

    @Test
    void resendsOnlyWhatWasTrimmedAndAtOnce() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            talk.once("a RUD 2", frame -> frame.trimmed(true));
            talk.a.post(talk.write(0, 3 * MTU));

            assertThat(talk.run(5))
                    .containsExactly(
                            "a RUD 1 ar",
                            "a RUD 2",
                            "a RUD 3 ar",
                            "b ACK 1 through 1",
                            "b NACK 2 code 0x2",
                            "b ACK 3 through 1",
                            "a RUD 2 again ar",
                            "b ACK 2 through 3");
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
        }
    }

    @Test
    void aTrimmedSynOpensNothing() {
        try (Talk talk = talk(Service.RUD)) {
            talk.link.filter = frame -> frame.isTrimmable() ? frame.trimmed(false) : frame;
            talk.a.post(talk.write(0, MTU));

            assertThat(talk.run(20)).startsWith("a RUD 0 syn ar", "b NACK 0 code 0x1", "a RUD 0 syn again ar");
            assertThat(talk.b.count("uet_pdcs_opened")).isZero();
        }
    }

    @Test
    void rodGoesBackOnOnePath() {
        try (Talk talk = opened(Service.ROD, uet -> uet)) {
            talk.lose("a ROD 1");
            talk.a.post(talk.write(0, 3 * MTU));

            assertThat(talk.run(6))
                    .startsWith(
                            "a ROD 1 ar",
                            "a ROD 2",
                            "a ROD 3 ar",
                            "b NACK 2 code 0xd",
                            "a ROD 1 again ar",
                            "a ROD 2 again ar",
                            "a ROD 3 again ar")
                    .endsWith("b ACK 3 through 3");
            assertThat(entropies(talk)).hasSize(1);
        }
    }

    @Test
    void rudSpraysAndItsAcksReturnEachEntropy() {
        try (Talk talk = opened(Service.RUD, uet -> uet.withAcks(AckPolicy.DEFAULT.withBytes(0)))) {
            talk.finish(talk.write(0, 200 * MTU));

            assertThat(entropies(talk)).hasSize(64);
            assertThat(ports(talk, 1)).isEqualTo(ports(talk, 0));
        }
    }

    @Test
    void aProbeFindsALostTailBeforeTheTimeout() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            talk.lose("a RUD 1");
            talk.a.post(talk.write(0, 4));

            assertThat(talk.run(20))
                    .containsExactly(
                            "a RUD 1 ar", "a probe", "b ACK probe through 0", "a RUD 1 again ar", "b ACK 1 through 1");
        }
    }

    @Test
    void timeoutsDoubleAndThenFailTheWork() {
        try (Talk talk = opened(
                Service.RUD,
                uet -> uet.withTiming(Timing.DEFAULT.withEarlyLoss(false).withRetries(3)))) {
            talk.link.faults = Faults.BLACK_HOLE;
            talk.link.sent.clear();
            long startPs = talk.link.nowPs();
            talk.a.post(talk.write(0, 4));
            talk.link.runFor(359 * US);

            assertThat(talk.link.sent)
                    .extracting(frame -> (frame.atPs() - startPs) / US)
                    .containsExactly(0L, 24L, 72L, 168L);
            assertThat(talk.a.pair.waitingFor()).isEqualTo("an acknowledgement, for 191000 ns after 3 resends");
            talk.link.runFor(2 * US);
            assertThat(talk.a.done())
                    .containsExactly(
                            new Talk.Done(0, Operation.WRITE, Status.RETRY_EXC_ERR, 0, ReturnCode.UNDELIVERABLE, 0));
            assertThat(talk.a.pair.hasFailed()).as("only that peer is lost").isFalse();
        }
    }

    @Test
    void aFetchedValueIsKeptUntilItIsCleared() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            long before = talk.b.memory.getLong(8);
            talk.lose("b ACK 1");
            talk.a.post(talk.fetchAdd(8, 5));
            talk.a.post(talk.write(64, 4));

            assertThat(talk.run(20))
                    .containsExactly(
                            "a RUD 1 ar",
                            "a RUD 2 ar",
                            "b ACK 1 through 0 clear?",
                            "b ACK 2 through 0",
                            "a ack request",
                            "b ACK 1 through 0 clear?",
                            "a clear",
                            "b ACK 2 through 2");
            assertThat(talk.a.memory.getLong(8)).isEqualTo(before);
            assertThat(talk.b.memory.getLong(8)).isEqualTo(before + 5);
        }
    }

    @Test
    void aLateCopyOfTheOpeningIsNotActedOn() {
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withTiming(Timing.DEFAULT.withIdlePs(5 * US)))) {
            long before = talk.b.memory.getLong(0);
            talk.finish(talk.fetchAdd(0, 1));
            assertThat(talk.a.count("uet_pdcs_closed")).isOne();

            talk.link.deliver(
                    1, talk.link.sent.stream().filter(Sent::isRdma).findFirst().orElseThrow());
            assertThat(talk.b.memory.getLong(0)).isEqualTo(before + 1);
            assertThat(talk.b.count("uet_rx_duplicates")).isOne();
        }
    }

    @Test
    void aTargetGivesUpAnInitiatorThatHasVanished() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            talk.b.post(talk.receive(0, 2 * MTU));
            talk.link.filter = frame -> Talk.describe(frame).startsWith("a RUD 1") ? frame : null;
            talk.a.post(talk.send(0, 2 * MTU));

            assertThat(talk.run(20_000)).contains("b close request");
            assertThat(talk.b.done()).extracting(Talk.Done::code).containsExactly(ReturnCode.UNDELIVERABLE);
            assertThat(talk.b.count("uet_pdcs")).isZero();
        }
    }

    @Test
    void aReadEndsWhenItsTargetVanishesAfterTheAck() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            talk.link.filter = frame -> Talk.describe(frame).matches("a RUD 1.*|b ACK 1 .*") ? frame : null;
            talk.a.post(talk.read(0, MTU));

            assertThat(talk.run(20_000)).contains("a noop");
            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.RETRY_EXC_ERR);
        }
    }

    @ParameterizedTest
    @CsvSource({"2,100,uet_pdc_waits", "100,2,uet_rx_no_room"})
    void moreJobsThanPdcsTakeTurns(int opens, int accepts, String counter) {
        try (var link = new TwoNics(1, bounded("10.0.0.1/24", opens), bounded("10.0.0.2/24", accepts))) {
            var queue = link.a.createCompletionQueue(16);
            var from = link.a.memory().registerEmpty(64, Access.ALL);
            var to = link.b.memory().registerEmpty(64, Access.ALL);
            for (int job = 0; job < 9; job++) {
                var config = QueuePairConfig.of(Service.RUD, queue).withJobId(job);
                int entry = link.a
                        .addressBook()
                        .add(
                                TwoNics.address(link.b),
                                link.b.createQueuePair(config).number(),
                                0);
                link.a
                        .createQueuePair(config)
                        .post(new WorkRequest()
                                .write(from, 0, 64, to.address(), to.key())
                                .to(entry));
            }
            link.runUntil(
                    () -> link.a.counters().get("uet_pdcs") > opens
                            || link.b.counters().get("uet_pdcs") > accepts,
                    500 * US);

            assertThat(Stream.generate(queue::poll).takeWhile(Objects::nonNull).map(Completion::status))
                    .hasSize(9)
                    .containsOnly(Status.SUCCESS);
            assertThat(link.a.counters().get(counter) + link.b.counters().get(counter))
                    .isPositive();
        }
    }

    @Test
    void orderOutlastsPdcsThatWearOut() {
        try (Talk talk = Talk.of(Service.ROD, uet -> uet.withPdcs(PdcConfig.DEFAULT.withLifetimePackets(1)))) {
            var doomed =
                    talk.a.nic.createQueuePair(QueuePairConfig.of(Service.ROD, talk.a.nic.createCompletionQueue(1)));
            talk.b.post(talk.receive(0, 8));
            talk.b.post(talk.receive(0, 8));
            talk.lose("a ROD");
            talk.a.post(talk.send(0, 1));
            doomed.post(talk.write(0, 1));
            talk.a.post(talk.send(0, 2));
            doomed.fail();
            talk.run(100);

            assertThat(talk.a.count("uet_pdcs_opened")).isEqualTo(3);
            assertThat(talk.b.done()).extracting(Talk.Done::length).containsExactly(1L, 2L);
        }
    }

    @Test
    void aMillionIdleAddressesCostNoPdc() {
        try (Talk talk = Talk.of(Service.RUD)) {
            AddressBook book = talk.a.nic.addressBook();
            for (int i = 0; i < 1_000_000; i++) {
                book.add(IpAddress.ofIpv4(0x0B00_0000 + i), 1, 0);
            }
            int last = book.add(TwoNics.address(talk.b.nic), talk.b.pair.number(), 0);
            assertThat(talk.run(1000)).isEmpty();
            assertThat(talk.a.count("uet_pdcs_opened")).isZero();

            assertThat(talk.finish(talk.write(0, 4).to(last)).status()).isEqualTo(Status.SUCCESS);
            assertThat(talk.a.count("uet_pdcs")).isOne();
            talk.run(1000);
            assertThat(talk.a.count("uet_pdcs")).isZero();
        }
    }

    @Test
    void aPacketFromNowhereHoldsUpNoOtherAnswer() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            Sent stray = talk.link.sent.stream()
                    .filter(Sent::isTrimmable)
                    .findFirst()
                    .orElseThrow()
                    .trimmed(false);
            var ip = new Ipv4();
            ip.wrap(stray.buffer(), stray.layout().networkOffset(), stray.bytes().length);
            ip.source(ip.source() + 50).updateChecksum();
            talk.link.deliver(1, stray);

            assertThat(talk.finish(talk.write(0, 4)).status()).isEqualTo(Status.SUCCESS);
        }
    }

    @Test
    void outlastsALackOfFrames() {
        try (Talk talk = opened(Service.RUD, uet -> uet)) {
            talk.link.starved = true;
            talk.a.post(talk.read(0, 8 * MTU));
            talk.run(30);
            talk.link.starved = false;
            talk.run(500);

            assertThat(talk.a.done()).extracting(Talk.Done::status).containsExactly(Status.SUCCESS);
            assertThat(talk.a.bytes(0, 8 * MTU)).isEqualTo(talk.b.bytes(0, 8 * MTU));
        }
    }

    @Test
    void aSenderWithoutCreditAsksForIt() {
        try (Talk talk = talk(Service.RUD, uet -> uet.withCredit(RcccConfig.DEFAULT))) {
            talk.link.filter = frame -> frame.isRdma() && Talk.describe(frame).equals("b credit") ? null : frame;
            talk.a.post(talk.write(0, 200 * MTU));
            talk.run(20);
            assertThat(talk.a.pair.waitingFor()).isEqualTo("credit");
            assertThat(talk.a.pair.acknowledgedBytes())
                    .isEqualTo(talk.b.count("rx_data_packets") * MTU)
                    .isBetween(1L, 56_250L);

            talk.link.filter = frame -> frame;
            assertThat(talk.run(100)).containsSubsequence("a credit request", "b credit");
            assertThat(talk.a.pair.acknowledgedBytes()).isEqualTo(200 * MTU);
        }
    }

    @Test
    void workWaitsOutTheSendDelay() {
        try (Talk talk = new Talk(Service.RUD, nic -> nic.withSendDelayPs(7 * US), pair -> pair)) {
            talk.finish(talk.write(0, 4));
            long startPs = talk.link.nowPs();
            talk.link.sent.clear();
            talk.finish(talk.write(0, 4));

            assertThat(talk.link.sent.getFirst().atPs() - startPs).isEqualTo(7 * US);
        }
    }

    @Test
    void aRecordedEncryptedConversationCannotBePlayedAgain() {
        try (Talk talk = Talk.of(Service.RUD, uet -> uet.withTss(Talk.tss()))) {
            long before = talk.b.memory.getLong(0);
            assertThat(talk.finish(talk.fetchAdd(0, 1)).status()).isEqualTo(Status.SUCCESS);
            assertThat(talk.a.count("uet_rx_nacks"))
                    .as("the target's choice of PSN")
                    .isOne();
            var recorded =
                    talk.link.sent.stream().filter(frame -> frame.side() == 0).toList();

            // While the PDC is open, and when it is long gone.
            for (int round = 0; round < 2; round++) {
                recorded.forEach(frame -> talk.link.deliver(1, frame));
                talk.run(5000);
                assertThat(talk.b.count("uet_pdcs")).isZero();
            }
            assertThat(talk.b.memory.getLong(0)).isEqualTo(before + 1);
        }
    }

    @Test
    void noChangedBitIsDeliveredUnderTss() {
        try (Talk talk = Talk.of(Service.UUD, uet -> uet.withTss(Talk.tss()))) {
            talk.link.filter = frame -> frame.isRdma() ? null : frame;
            talk.finish(talk.send(0, 32));
            talk.b.post(talk.receive(0, 32));
            Sent sealed = talk.link.sent.getLast();
            int checksum = sealed.layout().transportOffset() + Udp.CHECKSUM_OFFSET;
            for (int bit = 8 * sealed.layout().networkOffset(); bit < 8 * sealed.bytes().length; bit++) {
                byte[] changed = sealed.bytes().clone();
                changed[bit / 8] = (byte) (changed[bit / 8] ^ 1 << bit % 8);
                // The UDP checksum is ignored.
                if (bit / 16 != checksum / 2) {
                    talk.link.deliver(1, Sent.whole(changed));
                }
            }
            assertThat(talk.b.done()).isEmpty();

            talk.link.deliver(1, sealed);
            assertThat(talk.b.done()).hasSize(1);
        }
    }

    @Test
    void aCsigTagComesBackToCongestionControl() {
        var seen = new ArrayList<PathReport.Measure>();
        Controls listener = Controls.needing(Set.of(Need.CSIG), _ -> new CongestionControl() {
            @Override
            public void onAck(long nowPs, Feedback ack) {
                seen.add(ack.path().measure());
                assertThat(ack.path().bottleneckLocator()).isEqualTo(9);
                assertThat(ack.rttPs()).isPositive();
            }
        });
        try (Talk talk = talk(Service.RUD, uet -> uet.withCongestion(listener))) {
            talk.once("a RUD", frame -> {
                long tag = Csig.read(frame.buffer(), Ethernet.ETHER_TYPE_OFFSET, Csig.COMPACT_LENGTH);
                Csig.write(frame.buffer(), Ethernet.ETHER_TYPE_OFFSET, Csig.compareAndReplace(tag, 20, 9));
                return frame;
            });
            talk.finish(talk.write(0, 4));

            assertThat(Talk.view(talk.link.sent.getLast(), new PdsAck()).type()).isEqualTo(Pds.ACK_CCX);
            assertThat(seen).containsExactly(PathReport.Measure.DELAY_PS);
        }
    }

    private static NicConfig bounded(String prefix, int pdcs) {
        return TwoNics.config(prefix).withUet(UetConfig.DEFAULT.withPdcs(PdcConfig.DEFAULT.withMost(pdcs)));
    }

    private static Talk talk(Service service) {
        return talk(service, uet -> uet);
    }

    private static Talk talk(Service service, UnaryOperator<UetConfig> changes) {
        return Talk.of(service, uet -> changes.apply(uet.withPdcs(PdcConfig.DEFAULT.withStartPsn(0))));
    }

    /** With PSN 0 spent on opening the PDC. */
    private static Talk opened(Service service, UnaryOperator<UetConfig> changes) {
        Talk talk = talk(service, changes);
        talk.finish(talk.write(0, 0));
        talk.run(0);
        return talk;
    }

    private static Sent later(Talk talk, Sent frame, int microseconds) {
        talk.link.after(microseconds * US, () -> talk.link.deliver(1 - frame.side(), frame));
        return null;
    }

    private static Set<Integer> entropies(Talk talk) {
        return Set.copyOf(ports(talk, 0));
    }

    private static List<Integer> ports(Talk talk, int side) {
        return talk.link.sent.stream()
                .filter(frame -> frame.side() == side && frame.isRdma())
                .map(frame -> (int) frame.buffer().getChar(frame.layout().transportOffset(), BIG_ENDIAN))
                .toList();
    }
}
