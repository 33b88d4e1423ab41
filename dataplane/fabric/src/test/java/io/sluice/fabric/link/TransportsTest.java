package io.sluice.fabric.link;

import static io.sluice.fabric.link.Chain.DELAY_PS;
import static io.sluice.fabric.link.Chain.GBPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortConfig.FlowControl;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.roce.RoceConfig;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.switching.Switch;
import io.sluice.fabric.Fabric;
import io.sluice.fabric.Node;
import io.sluice.fabric.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the link layer does for real NICs, through real switches. */
class TransportsTest {
    private static final long RATE_BPS = 100 * GBPS;
    private static final int BYTES = 1 << 20;
    private static final PortConfig PORT = Chain.port(RATE_BPS);
    private static final QosConfig LOSSLESS =
            QosConfig.ROCE.mapping(3, 0).withPriority(3, PriorityConfig.LOSSY.withLossless(true));
    private static final Controls ACKS_ALL = Controls.needing(Set.of(Need.EVERY_ACK), Controls.NONE);

    private final SlabPool pool = new SlabPool(1L << 30);
    private final Fabric fabric = new Fabric(pool, Long.MAX_VALUE - 20 * Picos.MICROSECOND);
    private int hosts;

    @AfterEach
    void poolIsWhole() {
        fabric.stop();
        assertThat(pool.inUse()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "RC, PFC, true",
        "RC, CREDITS, true",
        "RC, PFC, false",
        "RUD, PFC, true",
        "ROD, CREDITS, true",
        "RUD, PFC, false"
    })
    void retryHidesBitErrorsFromTheTransport(Service service, FlowControl flowControl, boolean retry) {
        PortConfig port = PORT.withFlowControl(flowControl).withRetry(retry ? RetryConfig.DEFAULT : null);
        Node<Switch> middle = addSwitch(LOSSLESS, List.of(port, port));
        Node<Nic> sender = addNic(middle, 0, port, Controls.NONE);
        Node<Nic> receiver = addNic(middle, 1, port, Controls.NONE);
        List<Wire> wires = List.of(sender.wire(0), middle.wire(1), receiver.wire(0), middle.wire(0));
        for (int i = 0; i < wires.size(); i++) {
            wires.get(i).bitErrors(2e-6, i);
        }
        var write = new Write(service, sender, receiver);
        fabric.runFor(Picos.SECOND);

        write.assertDone();
        assertThat(sender.wire(0).lostFrames()).isGreaterThan(5);
        assertThat(middle.wire(1).lostFrames()).isGreaterThan(5);
        if (retry) {
            assertThat(resent(sender)).isZero();
            assertThat(sender.engine().portCounters().get(PortCounter.LLR_TX_RESENT))
                    .isPositive();
        } else {
            assertThat(resent(sender)).isPositive();
        }
    }

    /** PFC's threshold is one byte, so its headroom is all the buffer that it has, as it is under credits. */
    @ParameterizedTest
    @CsvSource({
        "RC, CREDITS, 0.4, false",
        "RC, PFC, 0.4, true",
        "RC, PFC, 1, false",
        "RUD, CREDITS, 0.4, false",
        "RUD, PFC, 0.4, true"
    })
    void creditsLoseNothingInAnIncastWithLessBufferThanPfcNeeds(
            Service service, FlowControl flowControl, double share, boolean loses) {
        int senders = 8;
        long bufferBytes = (long) (share * new PortPlan(Chain.between(PORT, PORT), 0).neededHeadroomBytes());
        PortConfig port = PORT.withFlowControl(flowControl);
        List<PortConfig> ports = Collections.nCopies(senders + 1, port.withHeadroomBytes(bufferBytes));
        Node<Switch> middle =
                addSwitch(LOSSLESS.withPriority(3, LOSSLESS.priorities().get(3).withLimit(Depth.ofBytes(1))), ports);
        Node<Nic> receiver = addNic(middle, senders, port, Controls.NONE);
        List<Node<Nic>> nics = IntStream.range(0, senders)
                .mapToObj(i -> addNic(middle, i, port, Controls.NONE))
                .toList();
        List<Write> writes =
                nics.stream().map(nic -> new Write(service, nic, receiver)).toList();
        long leastPs = Pacer.durationPs((long) senders * BYTES, RATE_BPS);
        fabric.runFor(flowControl == FlowControl.CREDITS ? leastPs * 5 / 4 : 4 * leastPs);

        long lost = IntStream.range(0, senders)
                .mapToObj(middle.engine()::counters)
                .mapToLong(counters -> counters.get(PriorityCounter.RX_BUF_DISCARD, 3))
                .sum();
        assertThat(lost > 0).isEqualTo(loses);
        if (!loses) {
            writes.forEach(Write::assertDone);
            assertThat(nics).allMatch(nic -> resent(nic) == 0);
        }
    }

    /** A flow at a quarter of the rate crosses three switches. Then a faster one joins it at one of them. */
    @ParameterizedTest
    @CsvSource({"RC, 0", "RC, 1", "RC, 2", "RUD, 0", "RUD, 1", "RUD, 2"})
    void csigNamesTheBottleneckToAPlugInWithinOneRoundTrip(Service service, int congested) {
        var watcher = new Watcher();
        PortConfig port = PORT.withCsig(CsigConfig.DEFAULT);
        PortConfig fast = port.withRateBps(4 * RATE_BPS);
        List<Node<Switch>> switches =
                row(hop -> List.of(port, port.withCsig(CsigConfig.DEFAULT.withLocator(10 + hop)), fast));
        Node<Nic> sender =
                addNic(switches.getFirst(), 0, PORT, Controls.needing(Set.of(Need.CSIG, Need.EVERY_ACK), _ -> watcher));
        Node<Nic> receiver = addNic(switches.getLast(), 1, PORT, ACKS_ALL);
        Node<Nic> intruder = addNic(switches.get(congested), 2, fast, Controls.NONE);
        var write = new Write(service, sender, receiver);
        fabric.runFor(100 * Picos.MICROSECOND);
        assertThat(watcher.reports)
                .hasSizeGreaterThan(100)
                .allMatch(report -> report.measure() != null && report.bottleneckLocator() == 0);

        List<Long> leftAtPs = new ArrayList<>();
        switches.get(congested).wire(1).tap((atPs, frame) -> {
            if (frame.ingressPort() == 2 && frame.wireLength() > 1000) {
                leftAtPs.add(atPs);
            }
        });
        var other = new Write(service, intruder, receiver);
        fabric.runFor(Picos.MILLISECOND);

        assertThat(watcher.namedAtPs - leftAtPs.getFirst()).isBetween(0L, watcher.namedRttPs);
        assertThat(watcher.namedRttPs).isBetween(8 * DELAY_PS, 10 * DELAY_PS);
        assertThat(watcher.named.bottleneckLocator()).isEqualTo(10 + congested);
        assertThat(watcher.named.bottleneckValue()).isPositive();
        write.assertDone();
        other.assertDone();
    }

    @ParameterizedTest
    @CsvSource({"RC", "RUD"})
    void hopRecordsShowAPlugInItsOwnRateOnEveryLink(Service service) {
        var watcher = new Watcher();
        List<Node<Switch>> switches = row(_ -> Collections.nCopies(2, PORT.withTelemetry(true)));
        Node<Nic> sender = addNic(
                switches.getFirst(), 0, PORT, Controls.needing(Set.of(Need.TELEMETRY, Need.EVERY_ACK), _ -> watcher));
        var write = new Write(service, sender, addNic(switches.getLast(), 1, PORT, ACKS_ALL));
        fabric.runFor(50 * Picos.MICROSECOND);
        long before = sender.wire(0).sentBytes();
        fabric.runFor(100 * Picos.MICROSECOND);
        double trueBps = 8e4 * (sender.wire(0).sentBytes() - before);
        fabric.runFor(Picos.MILLISECOND);

        write.assertDone();
        PathReport first = watcher.reports.get(10);
        PathReport last = watcher.reports.get(500);
        assertThat(last.hopCount()).isEqualTo(3);
        for (int hop = 0; hop < 3; hop++) {
            double bps = 8e12 * (last.sentBytes(hop) - first.sentBytes(hop)) / (last.timePs(hop) - first.timePs(hop));
            assertThat(bps / trueBps).isBetween(0.99, 1.01);
        }
    }

    /** A congestion plug-in that keeps one rate, and notes what it is told. */
    private static final class Watcher implements CongestionControl {
        final List<PathReport> reports = new ArrayList<>();

        /** The first report that names a hop, when it came, and the round trip of its packet. */
        PathReport named;

        long namedAtPs;
        long namedRttPs;

        @Override
        public void onAck(long nowPs, Feedback ack) {
            reports.add(new PathReport());
            reports.getLast().copyFrom(ack.path());
            if (named == null && ack.path().measure() != null && ack.path().bottleneckLocator() != 0) {
                named = reports.getLast();
                namedAtPs = nowPs;
                namedRttPs = ack.rttPs();
            }
        }

        @Override
        public long rateBps(long nowPs) {
            return RATE_BPS / 4;
        }
    }

    /** One long WRITE on a connection of its own. */
    private static final class Write {
        private final byte[] data = new byte[BYTES];
        private final byte[] target = new byte[BYTES];
        private final CompletionQueue completions;

        Write(Service service, Node<Nic> from, Node<Nic> to) {
            new SplittableRandom(from.engine().config().seed()).nextBytes(data);
            completions = from.engine().createCompletionQueue(4);
            QueuePair near = from.engine().createQueuePair(QueuePairConfig.of(service, completions));
            QueuePair far = to.engine()
                    .createQueuePair(QueuePairConfig.of(service, to.engine().createCompletionQueue(4)));
            MemoryRegion source = from.engine().memory().register(new UnsafeBuffer(data), Access.ALL);
            MemoryRegion sink = to.engine().memory().register(new UnsafeBuffer(target), Access.ALL);
            to.call(_ -> far.connect(Peer.of(address(from), near.number())));
            from.call(_ -> {
                near.connect(Peer.of(address(to), far.number()).withTimeout(8));
                assertThat(near.post(new WorkRequest().write(source, 0, BYTES, sink.address(), sink.key())))
                        .isTrue();
            });
        }

        void assertDone() {
            assertThat(completions.poll())
                    .isNotNull()
                    .extracting(Completion::status)
                    .isEqualTo(Status.SUCCESS);
            assertThat(Arrays.equals(target, data)).isTrue();
        }

        private static IpAddress address(Node<Nic> nic) {
            return nic.engine().config().addresses().getFirst().address();
        }
    }

    private static long resent(Node<Nic> nic) {
        return nic.engine().counters().entrySet().stream()
                .filter(counter -> counter.getKey().endsWith("retransmitted_packets"))
                .findFirst()
                .orElseThrow()
                .getValue();
    }

    private List<Node<Switch>> row(IntFunction<List<PortConfig>> ports) {
        List<Node<Switch>> switches = IntStream.range(0, 3)
                .mapToObj(hop -> addSwitch(LOSSLESS, ports.apply(hop)))
                .toList();
        fabric.connect(switches.get(0), 1, switches.get(1), 0, RATE_BPS, DELAY_PS);
        fabric.connect(switches.get(1), 1, switches.get(2), 0, RATE_BPS, DELAY_PS);
        return switches;
    }

    private Node<Switch> addSwitch(QosConfig qos, List<PortConfig> ports) {
        List<PortConfig> named = IntStream.range(0, ports.size())
                .mapToObj(i -> ports.get(i).withName("p" + i))
                .toList();
        SwitchConfig config = SwitchConfig.of(named).withReactionPs(0).withQos(qos);
        return fabric.add(links -> new Switch(config, pool, links, (_, _, _, _, _, _) -> {}, fabric.nowPs()));
    }

    private Node<Nic> addNic(Node<Switch> at, int index, PortConfig port, Controls controls) {
        NicConfig config = NicConfig.of(IpPrefix.parse("10.0.0." + ++hosts + "/24"))
                .withPort(port.withName("nic"))
                .withQos(LOSSLESS)
                .withReactionPs(0)
                .withBaseRttPs(10 * DELAY_PS)
                .withRoce(RoceConfig.DEFAULT.withCongestion(controls))
                .withUet(UetConfig.DEFAULT.withCongestion(controls));
        Node<Nic> nic = fabric.add(links -> new Nic(config, pool, links, (_, _, _, _, _, _) -> {}, fabric.nowPs()));
        fabric.connect(nic, 0, at, index, port.rateBps(), DELAY_PS);
        return nic;
    }
}
