package io.sluice.tools.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.fabric.run.Results;
import io.sluice.testkit.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few rows of docs/validation.md, with one seed each. */
class PublishedResultsTest {
    /** Our full packet over htsim's, on the wire. */
    private static final double HEADERS = 4226.0 / 4160;

    /** The figures are uet-htsim's. */
    @ParameterizedTest
    @CsvSource({
        "single_2MB,       false, oblivious,  176.2,  176.2,    0,  1",
        "incast_8to1_2MB,  false, oblivious, 1234.9, 1339.5,  422,  5",
        "incast_32to1_2MB, true,  oblivious, 5247.5, 5263.5, 1682,  5",
        "perm_128_2MB,     false, reps,       199.4,  213.1,     , 10",
        "perm_128_2MB,     true,  oblivious,  201.8,  215.6, 1422, 10"
    })
    void agreesWithHtsim(
            String matrix, boolean rccc, String spraying, double meanUs, double lastUs, Double trims, int percent) {
        Path folder = Needs.shared("workloads/htsim");
        List<String> sets = new ArrayList<>(List.of(
                "topology={file: '" + folder.resolve("fat_tree_128.topo") + "'}",
                "jobs={file: '" + folder.resolve(matrix + ".cm") + "'}",
                "nic.uet.spraying=" + spraying));
        if (rccc) {
            sets.addAll(
                    List.of("nic.congestion=none", "nic.uet.rccc=true", "switch.qos.priorities.0.ecn.last_hop=false"));
        }
        var run = new Answers("htsim", sets.toArray(String[]::new));

        assertThat(run.of("flows.completion_us.mean")).isCloseTo(meanUs * HEADERS, withinPercentage(percent));
        assertThat(run.of("flows.completion_us.max")).isCloseTo(lastUs * HEADERS, withinPercentage(percent));
        if (trims != null) {
            assertThat(run.of("trims")).isBetween(trims / 2, trims * 2);
        }
    }

    /** The depths are the fixed points of the fluid model. */
    @ParameterizedTest
    @CsvSource({"2, 20200", "8, 93800"})
    void dcqcnFillsTheLinkAndSettlesAtItsFixedPoint(int flows, double queueBytes) {
        Results.Timeline timeline = new Answers("dcqcn", "jobs.0.count=" + flows, "time_limit=80ms")
                .report()
                .results()
                .timeline();
        Results.Series queue = timeline.queuesBytes().getFirst();

        assertThat(meanOfSecondHalf(queue)).isCloseTo(queueBytes, withinPercentage(25));
        assertThat(meanOfSecondHalf(timeline.goodputBps()) * 1106 / 1024).isBetween(39e9, 40.1e9);
    }

    private static double meanOfSecondHalf(Results.Series series) {
        return series.values().stream()
                .skip(series.values().size() / 2)
                .mapToDouble(value -> value)
                .average()
                .orElseThrow();
    }
}
