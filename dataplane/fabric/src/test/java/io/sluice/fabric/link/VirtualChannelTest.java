package io.sluice.fabric.link;

import static io.sluice.fabric.link.Chain.GBPS;
import static io.sluice.fabric.link.Chain.LEFT;
import static io.sluice.fabric.link.Chain.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.credit.CreditUnit;
import io.sluice.engine.Signal;
import io.sluice.engine.config.CbfcConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.Fields;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Credits between two switches. Priorities 3 and 4 are lossless, and the second switch's way out is slow. */
class VirtualChannelTest {
    private static final int DSCP_3 = 26;
    private static final int DSCP_4 = 34;
    private static final int FRAME_BYTES = 1024 + 58;
    private static final QosConfig QOS =
            QosConfig.ROCE.mapping(4, DSCP_4).withPriority(4, PriorityConfig.LOSSY.withLossless(true));
    private static final CbfcConfig APART = CbfcConfig.DEFAULT.withChannels(List.of(0, 0, 0, 31, 17, 0, 0, 0));

    @ParameterizedTest
    @CsvSource({"64, 0, 17", "128, 0, 9", "32, 127, 38", "1024, 0, 2", "64, 6, 17", "64, 7, 18", "32, -16, 34"})
    void aFrameCostsItsLengthAndOverheadRoundedUp(int size, int overhead, int cost) {
        try (Chain chain = link(APART.withUnit(new CreditUnit(size, overhead)))) {
            offer(chain, DSCP_3, 100);
            chain.run(300);
            assertThat(held(chain, 3)).isEqualTo(32_768 / size / cost);
        }
    }

    @Test
    void aFullChannelLeavesTheOthersAloneAndEachHasItsOwnLimit() {
        try (Chain chain = link(APART.withLimitBytes(Map.of(17, 5 * 1088L)))) {
            Set<Integer> channels = new HashSet<>();
            chain.wire(1, 0).loseSignals(signal -> {
                if (Signal.kind(signal) == Signal.CREDIT_LIMIT) {
                    channels.add(Signal.channel(signal));
                }
                return false;
            });
            offer(chain, DSCP_3, 100);
            chain.run(100);
            offer(chain, DSCP_4, 100);
            chain.run(200);

            assertThat(List.of(held(chain, 3), held(chain, 4))).containsExactly(30L, 5L);
            assertThat(channels).containsExactlyInAnyOrder(31, 17);
            assertAllArrive(chain, 200);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneChannelOrASharedLimitIsOneBuffer(boolean shared) {
        try (Chain chain =
                link(shared ? APART.withShared(true) : APART.withChannels(List.of(0, 0, 0, 9, 9, 0, 0, 0)))) {
            offer(chain, DSCP_3, 20);
            chain.run(100);
            offer(chain, DSCP_4, 100);
            chain.run(200);

            assertThat(List.of(held(chain, 3), held(chain, 4))).containsExactly(19L, 11L);
            assertAllArrive(chain, 120);
        }
    }

    @Test
    void shortFramesDoNotStarveALongOneInTheirChannel() {
        try (Chain chain = link(APART.withShared(true))) {
            for (int number = 0; number < 2000; number++) {
                chain.inject(LEFT, chain.frame(Chain.envelope(LEFT, DSCP_4), number, 4));
            }
            chain.run(100);
            offer(chain, DSCP_3, 1);
            chain.run(10_000);

            assertThat(chain.counters(0, 1).get(PriorityCounter.TX_PACKETS, 3)).isEqualTo(1);
            assertThat(chain.counters(0, 1).get(PriorityCounter.TX_PACKETS, 4)).isLessThan(1000);
        }
    }

    @Test
    void aBestEffortChannelNeedsNoCreditAndMayLose() {
        try (Chain chain = link(APART.withBestEffort(Set.of(17)))) {
            offer(chain, DSCP_3, 100);
            offer(chain, DSCP_4, 1000);
            chain.run(200);

            assertThat(chain.counters(1, 0).get(PriorityCounter.RX_PACKETS, 4)).isEqualTo(1000);
            assertThat(chain.counters(1, 1).get(PriorityCounter.TX_DISCARDS, 4)).isPositive();
            assertThat(chain.counters(1, 1).get(PriorityCounter.TX_DISCARDS, 3)).isZero();
        }
    }

    @Test
    void theSendersCountRepairsLostFrames() {
        try (Chain chain = link(APART.withUnit(new CreditUnit(128, 20)))) {
            chain.wire(0, 1).loseFrames(frame -> Fields.psn(frame) < 90);
            offer(chain, DSCP_4, 100);

            assertAllArrive(chain, 10);
            assertThat(chain.counters(1, 0).get(PortCounter.CREDITS_RECOVERED)).isEqualTo(90 * 9);
            assertThat(chain.counters(1, 0).get(PortCounter.RX_CREDIT_MISMATCHES))
                    .isZero();
        }
    }

    @Test
    void endsThatCountDifferentlyAreFoundOut() {
        try (Chain chain = link(CbfcConfig.DEFAULT.withUnit(new CreditUnit(128, 0)), CbfcConfig.DEFAULT)) {
            chain.run(10);
            assertThat(chain.counters(1, 0).get(PortCounter.RX_CREDIT_MISMATCHES))
                    .isPositive();
        }
    }

    private static Chain link(CbfcConfig credits) {
        return link(credits, credits);
    }

    private static Chain link(CbfcConfig left, CbfcConfig right) {
        PortConfig link = Chain.port(100 * GBPS)
                .withFlowControl(PortConfig.FlowControl.CREDITS)
                .withHeadroomBytes(32_768L);
        return new Chain(
                Chain.between(Chain.edge(100 * GBPS), link.withCredits(left)).withQos(QOS),
                Chain.between(link.withCredits(right), Chain.edge(GBPS / 50)).withQos(QOS));
    }

    private static void offer(Chain chain, int dscp, int frames) {
        for (int number = 0; number < frames; number++) {
            chain.inject(LEFT, chain.frame(Chain.envelope(LEFT, dscp), number, 1024));
        }
    }

    /** The frames that the second switch holds. */
    private static long held(Chain chain, int priority) {
        return chain.counters(1, 1).get(PriorityCounter.TX_QUEUE_BYTES, priority) / FRAME_BYTES;
    }

    private static void assertAllArrive(Chain chain, int frames) {
        chain.run(100_000);
        assertThat(chain.sinks[RIGHT].numbers()).hasSize(frames);
        assertThat(chain.counters(1, 0).drops()).isZero();
    }
}
