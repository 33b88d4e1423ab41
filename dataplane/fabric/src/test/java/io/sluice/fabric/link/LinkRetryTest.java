package io.sluice.fabric.link;

import static io.sluice.fabric.link.Chain.GBPS;
import static io.sluice.fabric.link.Chain.LEFT;
import static io.sluice.fabric.link.Chain.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.Signal;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortConfig.FlowControl;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.config.RetryConfig.Meanwhile;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.IntegrityCheck;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two switches with link-level retry between them. */
class LinkRetryTest {
    private static final int FRAMES = 600;
    private static final RetryConfig PATIENT = RetryConfig.DEFAULT.withReplays(RetryConfig.UNLIMITED);

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("seeds", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyFrameArrivesOnceAndInOrderWhateverIsLost(long seed) {
        try (Chain chain = lossyRun(seed, 0)) {
            for (int node = 0; node < 2; node++) {
                PortCounters link = chain.counters(node, 1 - node);
                assertThat(chain.sinks[node].numbers()).isEqualTo(numbers(0, FRAMES));
                assertThat(link.get(PortCounter.LLR_TX_RESENT)).isPositive();
                assertThat(link.get(PortCounter.LLR_BUFFER_BYTES)).isZero();
                assertThat(link.get(PortCounter.CREDITS_RECOVERED)).isZero();
                assertThat(link.get(seed % 2 == 0 ? PriorityCounter.TX_PAUSE : PriorityCounter.TX_CREDIT_STALLS, 3))
                        .isPositive();
            }
            var check = new IntegrityCheck();
            assertThat(chain.sinks[RIGHT].frames.stream().filter(Fields::isRoce))
                    .allMatch(frame -> {
                        frame.invalidate();
                        return check.judge(frame) == Integrity.GOOD;
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3})
    void aSwitchRestoredFromSnapshotsDecidesTheSame(long seed) {
        try (Chain whole = lossyRun(seed, Integer.MAX_VALUE);
                Chain restored = lossyRun(seed, 97)) {
            assertThat(whole.decisions).anyMatch(line -> line.contains("RESEND"));
            assertThat(Arrays.mismatch(restored.decisions.toArray(), whole.decisions.toArray()))
                    .isEqualTo(-1);
        }
    }

    @Test
    void aGapGetsOneNackAndGoesBackToIt() {
        try (Chain chain = pair(RetryConfig.DEFAULT.withFirstSequence(0xF_FFFD))) {
            List<String> back = new ArrayList<>();
            chain.wire(1, 0).loseSignals(signal -> !back.add(Signal.describe(signal)));
            chain.wire(0, 1).loseSignals(signal -> Signal.kind(signal) == Signal.BAD_FCS);
            loseOnce(chain, 3);
            chain.burst(LEFT, 0, 10, () -> 256);
            chain.run(100);

            assertThat(back)
                    .containsSubsequence(
                            "llr_init_echo sequence=1048573 data=1", "llr_nack sequence=1048575", "llr_ack sequence=6");
            assertThat(back).filteredOn(name -> name.startsWith("llr_nack")).hasSize(1);
            assertThat(chain.sinks[RIGHT].numbers()).isEqualTo(numbers(0, 10));
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_RESENT)).isEqualTo(7);
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_TIMEOUTS)).isZero();
            assertThat(chain.counters(1, 0).get(DropReason.LLR_OUT_OF_ORDER)).isEqualTo(6);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLastFrameComesBackByItsBadFcsOrByTheTimer(boolean vanishes) {
        try (Chain chain = pair(RetryConfig.DEFAULT)) {
            chain.wire(0, 1).loseSignals(signal -> vanishes && Signal.kind(signal) == Signal.BAD_FCS);
            loseOnce(chain, 4);
            chain.burst(LEFT, 0, 5, () -> 256);
            chain.run(100);

            assertThat(chain.sinks[RIGHT].numbers()).isEqualTo(numbers(0, 5));
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_TIMEOUTS)).isEqualTo(vanishes ? 1 : 0);
            assertThat(chain.counters(1, 0).get(PortCounter.RX_CRC_ERRORS_PHY)).isEqualTo(vanishes ? 0 : 1);
        }
    }

    @Test
    void aCleanLinkKeepsItsRateAndResendsNothing() {
        try (Chain chain = pair(RetryConfig.DEFAULT)) {
            chain.run(5);
            chain.burst(LEFT, 0, 1000, () -> 256);
            chain.burst(RIGHT, 0, 1000, () -> 360);
            chain.fabric.runFor(Pacer.durationPs(1001L * PortPlan.wireBytes(1082), 100 * GBPS) + 3 * Chain.DELAY_PS);

            assertThat(chain.sinks[RIGHT].numbers()).hasSize(1000);
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_REPLAYS)).isZero();
        }
    }

    @Test
    void theBufferIsBoundedWhileAcknowledgementsAreLost() {
        try (Chain chain = pair(PATIENT.withBufferBytes(10_000L))) {
            chain.wire(1, 0).loseSignals(signal -> Signal.kind(signal) == Signal.LLR_ACK);
            chain.burst(LEFT, 0, 50, () -> 256);
            chain.run(3000);
            assertThat(chain.sinks[RIGHT].numbers()).isEqualTo(numbers(0, 10));
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_BUFFER_BYTES)).isEqualTo(10 * 1082);
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_REPLAYS)).isGreaterThan(RetryConfig.UNLIMITED);

            chain.wire(1, 0).loseSignals(_ -> false);
            chain.run(100);
            assertThat(chain.sinks[RIGHT].numbers()).isEqualTo(numbers(0, 50));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tooManyReplaysOrTooOldDataFlushAndStartAgain(boolean byAge) {
        try (Chain chain = pair(byAge ? PATIENT.withMaxAgePs(20 * Picos.MICROSECOND) : PATIENT.withReplays(3))) {
            flush(chain);
            if (!byAge) {
                assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_REPLAYS)).isEqualTo(3);
            }
            loseOnce(chain, 7);
            chain.burst(LEFT, 5, 5, () -> 256);
            chain.run(100);

            assertThat(chain.sinks[RIGHT].numbers()).isEqualTo(numbers(5, 10));
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_INITS)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource(Meanwhile.class)
    void withoutANewInitAFlushLastsUntilTheLinkComesUpAgain(Meanwhile mode) {
        try (Chain chain = pair(PATIENT.withReplays(1).withReinit(false).withInFlush(mode))) {
            flush(chain);
            assertMeanwhile(chain, mode, 5);

            chain.fabric.setLink(chain.nodes.getFirst(), 1, false);
            chain.fabric.setLink(chain.nodes.getFirst(), 1, true);
            loseOnce(chain, 21);
            chain.burst(LEFT, 20, 3, () -> 256);
            chain.run(100);
            assertThat(chain.sinks[RIGHT].numbers()).endsWith(20, 21, 22);
        }
    }

    @ParameterizedTest
    @EnumSource(Meanwhile.class)
    void aPeerWithoutRetryLeavesItInInit(Meanwhile mode) {
        PortConfig plain = Chain.port(100 * GBPS);
        PortConfig edge = Chain.edge(100 * GBPS);
        try (Chain chain =
                new Chain(Chain.between(edge, plain.withRetry(PATIENT.withInInit(mode))), Chain.between(plain, edge))) {
            assertMeanwhile(chain, mode, 0);
            assertThat(chain.counters(1, 0).get(PortCounter.LLR_RX_IGNORED)).isGreaterThan(1);

            chain.burst(RIGHT, 0, 5, () -> 256);
            chain.run(100);
            assertThat(chain.sinks[LEFT].numbers()).isEqualTo(numbers(0, 5));
        }
    }

    private static void assertMeanwhile(Chain chain, Meanwhile mode, int flushedBefore) {
        chain.burst(LEFT, 10, 4, () -> 256);
        chain.run(100);
        PortCounters link = chain.counters(0, 1);
        assertThat(link.get(PortCounter.LLR_UP)).isZero();
        assertThat(chain.sinks[RIGHT].numbers()).isEqualTo(numbers(10, mode == Meanwhile.UNPROTECTED ? 14 : 10));
        assertThat(link.get(PortCounter.QUEUED_PACKETS)).isEqualTo(mode == Meanwhile.BLOCK ? 4 : 0);
        assertThat(link.get(DropReason.LLR_FLUSHED) - flushedBefore).isEqualTo(mode == Meanwhile.DISCARD ? 4 : 0);
    }

    private static void flush(Chain chain) {
        chain.wire(0, 1).loseFrames(_ -> true);
        chain.burst(LEFT, 0, 5, () -> 256);
        chain.run(200);
        chain.wire(0, 1).loseFrames(_ -> false);
        assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_FLUSHES)).isEqualTo(1);
        assertThat(chain.counters(0, 1).get(DropReason.LLR_FLUSHED)).isEqualTo(5);
    }

    /** Traffic both ways into slow ports, under PFC or credits, across the wrap of the sequence numbers. */
    private static Chain lossyRun(long seed, int lifeInputs) {
        var random = new SplittableRandom(seed);
        PortConfig link = Chain.port(100 * GBPS)
                .withFlowControl(seed % 2 == 0 ? FlowControl.PFC : FlowControl.CREDITS)
                .withRetry(PATIENT.withFirstSequence((1 << 20) - random.nextInt(1, FRAMES))
                        .withAckSpacingBytes(random.nextInt(400, 8_000)));
        PortConfig edge = Chain.edge(random.nextInt(1, 3) * GBPS);
        QosConfig qos = QosConfig.ROCE.withPriority(
                3, PriorityConfig.LOSSY.withLossless(true).withLimit(Depth.ofBytes(20_000)));
        var chain = new Chain(
                Long.MAX_VALUE - 20 * Picos.MICROSECOND,
                lifeInputs,
                Chain.between(edge, link).withQos(qos),
                Chain.between(link, edge).withQos(qos));
        for (int node = 0; node < 2; node++) {
            SplittableRandom chance = random.split();
            double frames = random.nextDouble(0.02, 0.1);
            double signals = random.nextDouble(0, 0.2);
            // A link never loses a frame unnoticed and then only the next one's preamble, so a run does one or the
            // other.
            boolean silent = random.nextBoolean();
            chain.wire(node, 1 - node).loseFrames(_ -> chance.nextDouble() < frames);
            chain.wire(node, 1 - node)
                    .loseSignals(signal -> Signal.kind(signal) == Signal.BAD_FCS
                            ? silent
                            : !(silent && Signal.isPreamble(signal))
                                    && Signal.kind(signal) != Signal.DRAINING
                                    && chance.nextDouble() < signals);
            boolean equal = random.nextBoolean();
            chain.burst(node, 0, FRAMES, () -> equal ? 256 : chance.nextInt(0, 365));
        }
        chain.run(100_000);
        return chain;
    }

    private static Chain pair(RetryConfig retry) {
        PortConfig link = Chain.port(100 * GBPS).withRetry(retry);
        PortConfig edge = Chain.edge(100 * GBPS);
        return new Chain(Chain.between(edge, link), Chain.between(link, edge));
    }

    private static void loseOnce(Chain chain, int number) {
        Set<Integer> left = new HashSet<>(Set.of(number));
        chain.wire(0, 1).loseFrames(frame -> Fields.isRoce(frame) && left.remove(Fields.psn(frame)));
    }

    private static List<Integer> numbers(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
