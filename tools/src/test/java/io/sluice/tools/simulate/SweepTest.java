package io.sluice.tools.simulate;

import static io.sluice.tools.simulate.Scenarios.changes;
import static io.sluice.tools.simulate.Scenarios.read;
import static io.sluice.tools.simulate.Scenarios.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.sluice.testkit.Needs;
import io.sluice.tools.config.scenario.ScenarioFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
    private static final String SCENARIO = """
            question: Which is quicker?
            topology: {kind: leaf_spine, leaves: 2}
            jobs: [{name: All-hosts, kind: permutation, size: 50KB}, {file: flows.cm}]
            variants:
              - {name: roce}
              - {name: uet, set: {nic.transport: uet, switch.qos.dscp.8-9: 6, jobs.All-hosts.size: 60KB}}
            """;
    private static final Sweep.Observer GO_ON = (_, _, _) -> true;

    @TempDir
    Path folder;

    private Sweep sweep(String... sets) {
        if (!Files.exists(folder.resolve("flows.cm"))) {
            write(folder, "flows.cm", "0->7 start 0 size 1000");
        }
        return new Sweep(
                Versions.of(read(folder, SCENARIO), List.of(), changes(sets), List.of("nic.mtu=1024, 4096")), 3);
    }

    private static Comparison run(Sweep sweep, int threads) throws IOException {
        sweep.run(_ -> true, threads, null, GO_ON);
        return sweep.comparison();
    }

    private ResultFolder results(String program) throws IOException {
        return new ResultFolder(folder.resolve("results"), program);
    }

    @Test
    void rowsSumUpTheSingleRunsWithAnyThreads() throws IOException {
        Comparison comparison = run(sweep(), 1);
        assertThat(run(sweep(), 3).json()).isEqualTo(comparison.json());
        assertThat(comparison.rows())
                .extracting(row -> String.join(" ", row.values()))
                .containsExactly("roce 1024", "roce 4096", "uet 1024", "uet 4096");
        double[] alone = IntStream.rangeClosed(1, 3)
                .mapToDouble(seed -> Scenarios.figure(
                        Scenarios.run(folder, SCENARIO, "nic.mtu=1024", "seed=" + seed), "flows.completion_us.mean"))
                .toArray();
        double mean = (alone[0] + alone[1] + alone[2]) / 3;
        Comparison.Spread spread = comparison.rows().getFirst().spread("flows.completion_us.mean");
        assertThat(spread.mean()).isCloseTo(mean, within(1e-9));
        assertThat(spread.deviation())
                .isPositive()
                .isCloseTo(
                        Math.sqrt(Arrays.stream(alone)
                                        .map(x -> (x - mean) * (x - mean))
                                        .sum()
                                / 2),
                        within(1e-9));
        assertThat(comparison.text()).contains("Which is quicker?", "over 3 seeds", "All-hosts.goodput_gbps");
    }

    @Test
    void theOutputRunsAgainWithTheSameResults() throws IOException {
        Comparison first = run(sweep(), 2);
        ScenarioFile echo = read(folder, first.text());
        Comparison again = run(new Sweep(Versions.of(echo, List.of(), List.of(), List.of()), echo.seeds()), 2);
        assertThat(again.runs().toList()).hasSize(12).isEqualTo(first.runs().toList());
    }

    @Test
    void shardsMergeAndOtherSettingsNeverMixIn() throws IOException {
        sweep().run(run -> run % 2 == 0, 2, results("a"), GO_ON);
        Sweep resumed = sweep();
        assertThat(resumed.load(results("a"))).isEqualTo(6);
        assertThat(resumed.comparison().text()).contains("2 completed, 1 not run");
        resumed.run(_ -> true, 2, results("a"), GO_ON);

        Sweep merged = sweep();
        assertThat(merged.load(results("a"))).isEqualTo(12);
        assertThat(merged.comparison().json()).isEqualTo(run(sweep(), 2).json());

        assertThat(sweep("seed=3").load(results("a"))).isEqualTo(4);
        assertThat(sweep("switch.buffer.shared=1MB").load(results("a"))).isZero();
        assertThat(sweep().load(results("another build"))).isZero();
        Files.move(folder.resolve("flows.cm"), folder.resolve("moved.cm"));
        assertThat(sweep("jobs.1.file=" + folder.resolve("moved.cm")).load(results("a")))
                .isEqualTo(12);
        write(folder, "flows.cm", "0->7 start 0 size 1001");
        assertThat(sweep().load(results("a"))).isZero();
    }

    @Test
    void aRunWithoutCompletedFlowsHasNoCompletionTime() throws IOException {
        Comparison.Row row = run(sweep("time_limit=1us"), 2).rows().getFirst();
        assertThat(row.endings()).isEqualTo("time_limit");
        assertThat(row.spread("flows.completion_us.max")).isNull();
        assertThat(row.spread("flows.completed").max()).isZero();
    }

    @Test
    void aStoppedSweepKeepsNoPartialRun() throws IOException {
        Sweep sweep = sweep("topology.rate=1Gbps", "jobs.All-hosts.size=100GB");
        sweep.run(_ -> true, 2, results("a"), (_, _, _) -> false);
        assertThat(sweep.comparison().runs()).isEmpty();
        assertThat(folder.resolve("results")).isEmptyDirectory();
    }

    @Test
    void readsAndWritesVersion1() throws IOException {
        String golden = Files.readString(
                Needs.projectRoot().resolve("tools/src/test/resources/io/sluice/tools/simulate/version-1.run"));
        ResultFolder results = results("a");
        write(folder, "results/old.run", golden);
        Comparison.Run run = results.find("old");
        assertThat(run)
                .isEqualTo(new Comparison.Run(
                        -3,
                        "time_limit",
                        true,
                        Map.of(
                                "flows.total",
                                new BigDecimal("2"),
                                "flows.completion_us.mean",
                                new BigDecimal("12.500")),
                        List.of("flow 1 waits")));
        results.keep("new", run);
        assertThat(folder.resolve("results/new.run")).hasContent(golden);

        write(folder, "results/cut.run", golden.substring(0, golden.length() - 7));
        assertThat(results.find("cut")).isNull();
        write(folder, "results/later.run", golden.replace("run 1", "run 2"));
        assertThatThrownBy(() -> results.find("later")).hasMessageContaining("from a later Sluice");
    }

    @Test
    void aWrongVersionIsRefusedBeforeAnyRuns() {
        ScenarioFile file = read(folder, "jobs: incast\nvariants:\n  - {name: a}\n  - {name: b, set: {nic.mtu: 100}}");
        assertThatThrownBy(() -> new Sweep(Versions.of(file, List.of(), List.of(), List.of()), 1))
                .hasMessageContaining("scenario.yaml:4: mtu: '100' is out of range");
        assertThatThrownBy(() -> Versions.of(file, List.of("c"), List.of(), List.of()))
                .hasMessageContaining("none is named 'c'");
        assertThatThrownBy(() -> Versions.of(file, List.of(), List.of(), List.of("seed=1,,2")))
                .hasMessageContaining("each of its values once");
        assertThatThrownBy(() -> Versions.of(file, List.of(), List.of(), List.of("seeds=1,2")))
                .hasMessageContaining("the same for all");
    }
}
