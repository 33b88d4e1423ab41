package io.sluice.fabric.job;

import static io.sluice.fabric.run.Runs.hosts;
import static io.sluice.fabric.run.Runs.run;
import static io.sluice.fabric.run.Runs.scenario;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.fabric.job.Collective.Algorithm;
import io.sluice.fabric.job.Collective.Kind;
import io.sluice.fabric.run.Results;
import io.sluice.fabric.topology.OneSwitch;
import io.sluice.fabric.workload.CollectiveResult;
import io.sluice.fabric.workload.Flows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
    /** The payload of full RoCE packets on a 100 Gbit/s link, in bytes a picosecond. */
    private static final double PAYLOAD_RATE = 4096.0 / 4178 / 80;

    private static Results collective(
            Kind kind, Algorithm algorithm, int ranks, long bytes, Delivery delivery, Service service) {
        Collective job = new Collective(kind, algorithm, hosts(ranks), List.of(bytes), 1, 0, delivery);
        Results results = run(scenario(new OneSwitch(ranks), service, job));
        assertThat(results.ending()).isEqualTo(Results.Ending.COMPLETED);
        assertThat((double) results.flows().count())
                .isLessThanOrEqualTo(job.extent(results.topology()).steps());
        return results;
    }

    /** The best that an algorithm can do is to keep every link full, which nccl-tests' bus bandwidth shows as the link's rate. */
    @ParameterizedTest
    @CsvSource({
        "ALL_REDUCE, RING, 6",
        "ALL_GATHER, RING, 5",
        "REDUCE_SCATTER, RING, 5",
        "ALL_REDUCE, HALVING_DOUBLING, 8",
        "ALL_GATHER, HALVING_DOUBLING, 4",
        "REDUCE_SCATTER, HALVING_DOUBLING, 4",
        "ALL_TO_ALL, DIRECT, 5"
    })
    void largeCollectivesReachTheLinksRate(Kind kind, Algorithm algorithm, int ranks) {
        CollectiveResult row = collective(kind, algorithm, ranks, 24 << 20, new Delivery(1, 1 << 20, 0), Service.RC)
                .collectives()
                .getFirst();
        assertThat(row.busFactor() * row.bytes() / row.timePs()).isBetween(0.96 * PAYLOAD_RATE, PAYLOAD_RATE);
    }

    /** A small one takes one trip of two links for each step that depends on the one before. */
    @ParameterizedTest
    @CsvSource({
        "ALL_REDUCE, RING, 16, 30",
        "ALL_GATHER, RING, 16, 15",
        "ALL_REDUCE, HALVING_DOUBLING, 16, 8",
        "ALL_REDUCE, TREE, 16, 8",
        "ALL_TO_ALL, DIRECT, 16, 1"
    })
    void smallCollectivesTakeTheirDepthInTrips(Kind kind, Algorithm algorithm, int ranks, int trips) {
        for (Service service : List.of(Service.RC, Service.RUD)) {
            long timePs = collective(kind, algorithm, ranks, 64, Delivery.PLAIN, service)
                    .collectives()
                    .getFirst()
                    .timePs();
            assertThat(timePs).isBetween(trips * 2L * Picos.MICROSECOND, trips * 2_200L * Picos.NANOSECOND);
        }
    }

    /** Follows each rank's contribution through the flows, by their real times. */
    @ParameterizedTest
    @CsvSource({"RING, 5", "TREE, 2", "TREE, 7", "TREE, 12", "HALVING_DOUBLING, 8"})
    void afterAnAllReduceEveryRankHasHeardFromAll(Algorithm algorithm, int ranks) {
        Flows flows = collective(Kind.ALL_REDUCE, algorithm, ranks, 64, Delivery.PLAIN, Service.RC)
                .flows();
        for (int origin = 0; origin < ranks; origin++) {
            long[] heardPs = new long[ranks];
            Arrays.fill(heardPs, Long.MAX_VALUE);
            heardPs[origin] = 0;
            IntStream.range(0, flows.count())
                    .boxed()
                    .sorted(Comparator.comparingLong(flows::startPs))
                    .forEach(flow -> {
                        if (heardPs[flows.source(flow)] <= flows.startPs(flow)) {
                            int to = flows.destination(flow);
                            heardPs[to] = Math.min(heardPs[to], flows.startPs(flow) + 2 * Picos.MICROSECOND);
                        }
                    });
            assertThat(heardPs).doesNotContain(Long.MAX_VALUE);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 8, 13})
    void noRankOfTheTwoTreesSendsMoreThanTwiceTheData(int ranks) {
        Flows flows = collective(Kind.ALL_REDUCE, Algorithm.TREE, ranks, 1000, Delivery.PLAIN, Service.RC)
                .flows();
        long[] sent = new long[ranks];
        IntStream.range(0, flows.count()).forEach(flow -> sent[flows.source(flow)] += flows.bytes(flow));
        assertThat(Arrays.stream(sent).sum()).isEqualTo(2_000L * (ranks - 1));
        assertThat(Arrays.stream(sent).max().orElseThrow()).isLessThanOrEqualTo(2_000);
    }

    @Test
    void clearToSendBoundsWhatIsOnItsWayToAReceiver() {
        Job plain = new Incast(hosts(16), 16, 1 << 20, 0, Delivery.PLAIN);
        Job cleared = new Incast(hosts(16), 16, 1 << 20, 0, new Delivery(1, 64 << 10, 3));
        Results without = run(scenario(new OneSwitch(17), Service.RC, plain));
        Results with = run(scenario(new OneSwitch(17), Service.RC, cleared));
        assertThat(without.counters().get("tx_pause_ctrl_phy")).isPositive();
        assertThat(with.counters().get("tx_pause_ctrl_phy")).isZero();
        assertThat(with.ports()).allMatch(port -> port.queuePeakBytes() < 3 * (64 << 10));
        assertThat(with.endPs()).isCloseTo(without.endPs(), withinPercentage(2));
    }

    @Test
    void eachSizeIsTimedFromItsOwnBarrier() {
        Collective job = new Collective(
                Kind.ALL_REDUCE,
                Algorithm.RING,
                hosts(4),
                List.of(4096L, 1L << 20, 4096L),
                3,
                0,
                new Delivery(3, 0, 1));
        List<CollectiveResult> rows =
                run(scenario(new OneSwitch(4), Service.RC, job)).collectives();
        assertThat(rows).extracting(CollectiveResult::bytes).containsExactly(4096L, 1L << 20, 4096L);
        assertThat(rows.getLast().timePs()).isCloseTo(rows.getFirst().timePs(), withinPercentage(1));
    }

    @Test
    void poissonArrivalsOfferTheirLoad() {
        Sizes sizes = new Sizes(List.of(new Sizes.Point(0, 0), new Sizes.Point(1000, 0.5), new Sizes.Point(99_000, 1)));
        assertThat(sizes.meanBytes()).isEqualTo(25_250);
        Results results = run(
                scenario(new OneSwitch(4), Service.RC, new Poisson(hosts(4), sizes, 0.3, 0, 10 * Picos.MILLISECOND)));
        Flows flows = results.flows();
        assertThat(results.ending()).isEqualTo(Results.Ending.COMPLETED);
        assertThat(IntStream.range(0, flows.count()).mapToLong(flows::bytes).sum())
                .isCloseTo(4 * 37_500_000L, withinPercentage(6));
        assertThat(IntStream.range(0, flows.count()))
                .allMatch(flow -> flows.endPs(flow) - flows.startPs(flow) >= flows.idealPs(flow) - 400_000);
        assertThat(results.counters().get("drop_no_queue_pair")).isZero();
    }

    @Test
    void aPermutationPairsEveryHostWithAnother() {
        Flows flows = run(scenario(new OneSwitch(9), Service.RC, new Permutation(hosts(9), 0, 1, 0, Delivery.PLAIN)))
                .flows();
        assertThat(IntStream.range(0, 9).map(flows::destination)).containsExactlyInAnyOrderElementsOf(hosts(9));
    }
}
