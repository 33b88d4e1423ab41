package io.sluice.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.dcqcn.Dcqcn;
import io.sluice.congestion.dcqcn.DcqcnParameters;
import io.sluice.congestion.dctcp.Dctcp;
import io.sluice.congestion.hpcc.Hpcc;
import io.sluice.congestion.nscc.Nscc;
import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.swift.Swift;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.congestion.timely.Timely;
import io.sluice.engine.Decisions;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.EcnConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.switching.Switch;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** RoCE NICs write to one through a switch, at 40 Gbit/s, under each algorithm. */
class CongestionIncastTest {
    private static final long RATE_BPS = 40_000_000_000L;
    private static final long US = Picos.MICROSECOND;
    private static final long BASE_RTT_PS = 4_400_000;
    private static final long BDP_BYTES = Pacer.bytesIn(BASE_RTT_PS, RATE_BPS);
    private static final int PRIORITY = 3;
    private static final int MESSAGE_BYTES = 64 << 20;
    private static final EcnConfig PAPER_MARKING = marking(5_000, 200_000, 0.01);

    private final SlabPool pool = new SlabPool(256 << 20);

    /** Of the measured time: the link's use, its queue, and the least share of a sender against an equal one. */
    private record Outcome(double use, double meanQueueBytes, long peakQueueBytes, double leastShare, long pauses) {}

    @Test
    void withoutControlTheBufferFillsAndTheSendersArePaused() {
        Outcome outcome = incast(Controls.NONE, null, 4, 500, 500);
        assertThat(outcome.meanQueueBytes()).isGreaterThan(1_000_000);
        assertThat(outcome.pauses()).isPositive();
    }

    /** The queues are the fluid model's, for the paper's parameters and packets of 1000 bytes. */
    @ParameterizedTest
    @CsvSource({"2, 20200", "4, 41800", "8, 93800"})
    void dcqcnSettlesNearItsFixedPoint(int senders, double fixedPointBytes) {
        Outcome outcome = incast(Dcqcn.controls(DcqcnParameters.PAPER), PAPER_MARKING, senders, 50_000, 25_000);
        assertThat(outcome.meanQueueBytes()).isCloseTo(fixedPointBytes, withinPercentage(25));
        assertShared(outcome, 0.975, 0.75);
    }

    @Test
    void dctcpHoldsTheQueueAtTheThreshold() {
        Outcome outcome = incast(new Dctcp().with(Settings.DEFAULTS), marking(30_000, 30_000, 1), 4, 2000, 3000);
        assertThat(outcome.meanQueueBytes()).isCloseTo(30_000, withinPercentage(15));
        assertThat(outcome.peakQueueBytes()).isLessThan(36_000);
        assertShared(outcome, 0.99, 0.85);
    }

    /** It has no fixed point, so nothing is asked of the shares. */
    @Test
    void timelyKeepsTheRoundTripUnderItsThresholds() {
        Outcome outcome = incast(new Timely().with(Settings.DEFAULTS), null, 4, 4000, 4000);
        assertThat(outcome.meanQueueBytes()).isLessThan(1.5 * BDP_BYTES);
        assertThat(outcome.peakQueueBytes()).isLessThan(3 * BDP_BYTES);
        assertShared(outcome, 0.9, 0);
    }

    /** At ten packets each, the target is 2.35 round trips, of which one is the path. */
    @Test
    void swiftHoldsTheDelayAtItsTarget() {
        Outcome outcome = incast(new Swift().with(Settings.DEFAULTS), null, 4, 2000, 3000);
        assertThat(outcome.meanQueueBytes()).isCloseTo(1.35 * BDP_BYTES, withinPercentage(15));
        assertShared(outcome, 0.99, 0.9);
    }

    @Test
    void hpccRunsAtEtaWithAnAlmostEmptyQueue() {
        Outcome outcome = incast(new Hpcc().with(Settings.DEFAULTS), null, 4, 2000, 3000);
        assertThat(outcome.use()).isLessThan(0.97);
        assertThat(outcome.meanQueueBytes()).isLessThan(1100);
        assertThat(outcome.peakQueueBytes()).isLessThan(6000);
        assertShared(outcome, 0.93, 0.85);
    }

    @Test
    void nsccHoldsTheDelayAtItsTarget() {
        Outcome outcome =
                incast(new Nscc().with(Settings.DEFAULTS), marking(BDP_BYTES / 5, BDP_BYTES * 4 / 5, 1), 4, 3000, 3000);
        assertThat(outcome.meanQueueBytes()).isCloseTo(0.75 * BDP_BYTES, withinPercentage(20));
        assertShared(outcome, 0.99, 0.6);
    }

    private static void assertShared(Outcome outcome, double leastUse, double leastShare) {
        assertThat(outcome.use()).isGreaterThan(leastUse);
        assertThat(outcome.leastShare()).isGreaterThan(leastShare);
        assertThat(outcome.pauses()).isZero();
    }

    private static EcnConfig marking(long fromBytes, long toBytes, double most) {
        return new EcnConfig(Depth.ofBytes(fromBytes), Depth.ofBytes(toBytes), most);
    }

    private Outcome incast(Controls controls, EcnConfig ecn, int senders, int settleUs, int measureUs) {
        var fabric = new Fabric(pool, Long.MAX_VALUE - (settleUs + 100) * US);
        var ports = IntStream.rangeClosed(0, senders)
                .mapToObj(port ->
                        PortConfig.named("p" + port).withRateBps(RATE_BPS).withTelemetry(true))
                .toList();
        var config = SwitchConfig.of(ports)
                .withReactionPs(BASE_RTT_PS)
                .withQos(QosConfig.ROCE.withPriority(
                        PRIORITY, QosConfig.ROCE.priorities().get(PRIORITY).withEcn(ecn)));
        var hub = fabric.add(links -> new Switch(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
        var receiver = nic(fabric, hub, 0, controls);
        for (int port = 1; port <= senders; port++) {
            write(nic(fabric, hub, port, controls), port, receiver);
            // Latecomers must win their share from those that have the link.
            fabric.runFor(50 * US);
        }
        fabric.runFor(settleUs * US);
        long[] before = totals(hub.engine());
        long[] queue = new long[measureUs / 5];
        for (int sample = 0; sample < queue.length; sample++) {
            fabric.runFor(5 * US);
            queue[sample] = hub.engine().counters(0).get(PriorityCounter.TX_QUEUE_BYTES, PRIORITY);
        }
        long[] after = totals(hub.engine());
        Arrays.setAll(after, i -> after[i] - before[i]);
        var shares = Arrays.stream(after, 2, after.length).summaryStatistics();
        IntStream.rangeClosed(0, senders)
                .forEach(port -> assertThat(hub.engine().counters(port).drops()).isZero());
        fabric.stop();
        assertThat(pool.inUse()).isZero();
        return new Outcome(
                (double) after[0] / (double) Pacer.bytesIn(measureUs * US, RATE_BPS),
                LongStream.of(queue).average().orElseThrow(),
                LongStream.of(queue).max().orElseThrow(),
                (double) shares.getMin() / shares.getAverage(),
                after[1]);
    }

    /** The bytes on the receiver's wire, the pauses sent, and then each sender's packets. */
    private static long[] totals(Switch hub) {
        long[] totals = new long[hub.portCount() + 1];
        PortCounters out = hub.counters(0);
        totals[0] = out.get(PortCounter.TX_BYTES)
                + out.get(PriorityCounter.TX_PACKETS, PRIORITY) * (PortPlan.wireBytes(1000) - 1000);
        for (int port = 1; port < hub.portCount(); port++) {
            totals[1] += hub.counters(port).get(PriorityCounter.TX_PAUSE, PRIORITY);
            totals[port + 1] = hub.counters(port).get(PriorityCounter.RX_PACKETS, PRIORITY);
        }
        return totals;
    }

    private Node<Nic> nic(Fabric fabric, Node<Switch> hub, int port, Controls controls) {
        var usual = NicConfig.of(IpPrefix.parse(address(port) + "/24"));
        var config = usual.withPort(usual.port().withRateBps(RATE_BPS))
                .withReactionPs(BASE_RTT_PS)
                .withBaseRttPs(BASE_RTT_PS)
                .withHeadersOnly(true)
                .withRoce(usual.roce()
                        .withCongestion(controls)
                        .withSendWindow(4096)
                        .withCnpIntervalPs(DcqcnParameters.PAPER.cnpIntervalPs()));
        var nic = fabric.add(links -> new Nic(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
        fabric.connect(nic, 0, hub, port, RATE_BPS, US);
        return nic;
    }

    private static void write(Node<Nic> sender, int port, Node<Nic> receiver) {
        var from = sender.engine()
                .createQueuePair(QueuePairConfig.of(Service.RC, sender.engine().createCompletionQueue(16)));
        var to = receiver.engine()
                .createQueuePair(
                        QueuePairConfig.of(Service.RC, receiver.engine().createCompletionQueue(16)));
        var source = sender.engine().memory().registerEmpty(MESSAGE_BYTES, Access.ALL);
        var target = receiver.engine().memory().registerEmpty(MESSAGE_BYTES, Access.ALL);
        receiver.call(_ -> to.connect(Peer.of(address(port), from.number()).withMtu(1024)));
        sender.call(_ -> {
            from.connect(Peer.of(address(0), to.number()).withMtu(1024));
            for (int i = 0; i < 8; i++) {
                from.post(new WorkRequest().write(source, 0, MESSAGE_BYTES, target.address(), target.key()));
            }
        });
    }

    private static IpAddress address(int port) {
        return IpAddress.parse("10.0.0." + (port + 1));
    }
}
