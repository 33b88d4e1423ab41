package io.sluice.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.congestion.credit.Credits;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.DropReason;
import io.sluice.engine.config.BufferConfig;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.switching.Switch;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Senders feed edge switches with deep buffers, which obey the core switch's pauses or credits over long cables. The
 * core's port to the receiver is slow.
 */
class LosslessLinkTest {
    private static final long GBPS = 1_000_000_000L;
    private static final int RECEIVER = 100;

    private final SlabPool pool = new SlabPool(1L << 30);
    private final Fabric fabric = new Fabric(pool, Long.MAX_VALUE - 20 * Picos.MICROSECOND);
    private final List<Host> senders = new ArrayList<>();
    private final List<Node<Switch>> edges = new ArrayList<>();
    private Node<Switch> core;
    private Host receiver;

    private record Scenario(
            int senders,
            int frames,
            long rateBps,
            long delayPs,
            long drainBps,
            int mtu,
            int leastPayload,
            long limitBytes,
            long seed) {
        static Scenario random(long seed) {
            var random = new SplittableRandom(seed);
            long rateBps = List.of(10, 25, 40, 100, 400).get(random.nextInt(5)) * GBPS;
            int mtu = List.of(1500, 4200, 9000).get(random.nextInt(3));
            long delayPs = Pacer.durationPs(random.nextInt(8 * mtu, 30 * mtu), rateBps);
            int leastPayload = random.nextBoolean() ? 4 : mtu - 44;
            long drainBps = rateBps / random.nextInt(20, 100);
            return new Scenario(
                    random.nextInt(1, 5),
                    400,
                    rateBps,
                    delayPs,
                    drainBps,
                    mtu,
                    leastPayload,
                    random.nextInt(1, 100_000),
                    seed);
        }
    }

    @AfterEach
    void poolIsWhole() {
        fabric.stop();
        assertThat(pool.inUse()).isZero();
    }

    static LongStream seeds() {
        return LongStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void computedHeadroomLosesNothing(long seed) {
        var scenario = Scenario.random(seed);
        build(scenario, seed % 2 == 0 ? PortConfig.FlowControl.PFC : PortConfig.FlowControl.PAUSE, 1);
        fabric.runFor(Picos.SECOND);

        assertAllArrivedInOrder(scenario);
        assertThat(core.engine().counters(1).get(PriorityCounter.TX_PAUSE, 3)).isPositive();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void halfTheHeadroomLosesFramesInTheWorstCase(long seed) {
        var scenario = Scenario.random(seed);
        build(scenario, PortConfig.FlowControl.PFC, 0.5);
        fabric.runFor(Picos.SECOND);

        long dropped = sum(counters -> counters.get(DropReason.HEADROOM_FULL));
        assertThat(dropped).isPositive();
        assertThat(receiver.receivedCount() + dropped).isEqualTo((long) scenario.senders * scenario.frames);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void creditsLoseNothingHoweverSmallTheBuffer(long seed) {
        var scenario = Scenario.random(seed);
        build(scenario, PortConfig.FlowControl.CREDITS, new SplittableRandom(seed).nextDouble(0, 1));
        fabric.runFor(500 * Picos.MILLISECOND);

        assertAllArrivedInOrder(scenario);
        assertThat(sum(counters -> counters.get(PortCounter.TX_PAUSE_CTRL_PHY))).isZero();
        assertThat(edges.getFirst().engine().counters(1).get(PriorityCounter.TX_CREDIT_STALLS, 3))
                .isPositive();
    }

    @Test
    void aPeerThatTakesLongToDrainItsHeadroomIsNoStorm() {
        // 2.5 MB are on their way at each pause, and take 400 ms to leave.
        var scenario = new Scenario(1, 4000, 10 * GBPS, Picos.MILLISECOND, 50_000_000, 1500, 1456, 100_000, 1);
        build(scenario, PortConfig.FlowControl.PFC, 1);
        fabric.runFor(2 * Picos.SECOND);

        assertAllArrivedInOrder(scenario);
    }

    @Test
    void computedCreditKeepsALongLinkBusy() {
        var scenario = new Scenario(1, 5000, 100 * GBPS, 20 * Picos.MICROSECOND, 100 * GBPS, 1500, 1456, 100_000, 1);
        build(scenario, PortConfig.FlowControl.CREDITS, 1);
        fabric.runFor(10 * Picos.MILLISECOND);

        assertAllArrivedInOrder(scenario);
        long tookPs = receiver.arrivalsPs.getLast() - receiver.arrivalsPs.getFirst();
        assertThat(tookPs).isCloseTo(Pacer.durationPs(4999L * 1538, 100 * GBPS), withinPercentage(1));
    }

    @Test
    void lostCreditUpdatesOnlyDelay() {
        var scenario = Scenario.random(3);
        build(scenario, PortConfig.FlowControl.CREDITS, 1);
        core.wire(1).loseSignals(signal -> true);
        fabric.runFor(200 * Picos.MILLISECOND);
        assertThat(receiver.received.get(1)).hasSizeLessThan(scenario.frames);

        var random = new SplittableRandom(3);
        core.wire(1).loseSignals(signal -> random.nextBoolean());
        fabric.runFor(500 * Picos.MILLISECOND);
        assertAllArrivedInOrder(scenario);
    }

    @Test
    void theCreditOfLostFramesComesBack() {
        var scenario = new Scenario(1, 1000, 10 * GBPS, Picos.MICROSECOND, GBPS, 1500, 1456, 100_000, 1);
        build(scenario, PortConfig.FlowControl.CREDITS, 1);
        // Many times the buffer, so that without recovery the link would stop for good.
        edges.getFirst().wire(1).loseFrames(frame -> Fields.psn(frame) % 2 == 0);
        fabric.runFor(500 * Picos.MILLISECOND);

        assertThat(receiver.received.get(1)).hasSize(500).isSorted();
        assertThat(core.engine().counters(1).get(PortCounter.CREDITS_RECOVERED)).isEqualTo(500L * Credits.costOf(1514));
        assertThat(sum(counters -> counters.drops() - counters.get(DropReason.SAME_PORT)))
                .isZero();
    }

    @Test
    void oneFrameTakesItsSerialisationAndDelayOnEachHop() {
        long startPs = fabric.nowPs();
        build(
                new Scenario(1, 1, 10 * GBPS, Picos.MICROSECOND, GBPS, 1500, 1456, 100_000, 1),
                PortConfig.FlowControl.PFC,
                1);
        fabric.runFor(Picos.MILLISECOND);

        // It starts after 1 us. 1538 bytes take 1230.4 ns at 10 Gbit/s, twice, and 12,304 ns at 1 Gbit/s.
        assertThat(receiver.arrivalsPs).containsExactly(startPs + 1_000_000 + 2 * 1_230_400 + 1_000_000 + 12_304_000);
    }

    private void assertAllArrivedInOrder(Scenario scenario) {
        assertThat(sum(counters -> counters.drops() - counters.get(DropReason.SAME_PORT)))
                .isZero();
        assertThat(receiver.received).hasSize(scenario.senders);
        var all = IntStream.range(0, scenario.frames).boxed().toList();
        receiver.received.values().forEach(psns -> assertThat(psns).isEqualTo(all));
    }

    private long sum(ToLongFunction<PortCounters> counter) {
        return IntStream.rangeClosed(0, senders.size())
                .mapToLong(port -> counter.applyAsLong(core.engine().counters(port)))
                .sum();
    }

    private void build(Scenario scenario, PortConfig.FlowControl flowControl, double headroomShare) {
        var link = PortConfig.named("link")
                .withRateBps(scenario.rateBps)
                .withDelayPs(scenario.delayPs)
                .withMtu(scenario.mtu)
                .withFlowControl(flowControl);
        long needed = new PortPlan(config(List.of(link), 0), 0).neededHeadroomBytes();
        var ports = new ArrayList<>(List.of(PortConfig.named("out").withRateBps(scenario.drainBps)));
        for (int i = 1; i <= scenario.senders; i++) {
            ports.add(link.withName("in" + i)
                    .withHeadroomBytes(headroomShare == 1 ? null : (Long) Math.round(needed * headroomShare)));
        }
        core = addSwitch(config(ports, scenario.limitBytes));
        var receiving = fabric.add(links -> new Host(pool, links, RECEIVER));
        receiver = receiving.engine();
        fabric.connect(core, 0, receiving, 0, scenario.drainBps, 0);
        // Unasked, so that the core learns where the receiver is and does not flood.
        announceReceiver();
        var random = new SplittableRandom(scenario.seed);
        for (int i = 1; i <= scenario.senders; i++) {
            int id = i;
            var sender = fabric.add(links -> new Host(pool, links, id)
                    .sending(
                            scenario.frames,
                            RECEIVER,
                            scenario.rateBps,
                            () -> random.nextInt(scenario.leastPayload, scenario.mtu - 43)));
            var edge = addSwitch(config(
                    List.of(PortConfig.named("host").withFlowControl(PortConfig.FlowControl.NONE), link), 1 << 30));
            fabric.connect(sender, 0, edge, 0, scenario.rateBps, 0);
            fabric.connect(edge, 1, core, i, scenario.rateBps, scenario.delayPs);
            senders.add(sender.engine());
            edges.add(edge);
        }
    }

    private void announceReceiver() {
        Frame frame = pool.allocate(60);
        frame.buffer().setMemory(frame.offset(), 60, (byte) 0);
        Fields.setMacs(frame, 0x0200_0000_0000L + RECEIVER, 0x0200_0000_0000L + RECEIVER);
        core.engine().onFrame(fabric.nowPs(), 0, frame);
        assertThat(core.engine().counters(0).get(DropReason.SAME_PORT)).isOne();
    }

    private Node<Switch> addSwitch(SwitchConfig config) {
        return fabric.add(links -> new Switch(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
    }

    private static SwitchConfig config(List<PortConfig> ports, long limitBytes) {
        var lossless = QosConfig.ROCE.priorities().get(3).withLimit(Depth.ofBytes(limitBytes));
        return SwitchConfig.of(ports)
                .withReactionPs(0)
                .withQos(QosConfig.ROCE.withPriority(3, lossless))
                .withBuffer(BufferConfig.DEFAULT.withSharedBytes(64 << 20));
    }
}
