package io.sluice.tools.simulate;

import static io.sluice.tools.simulate.Scenarios.figure;
import static io.sluice.tools.simulate.Scenarios.flows;
import static io.sluice.tools.simulate.Scenarios.run;
import static io.sluice.tools.simulate.Scenarios.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.sluice.congestion.time.Picos;
import io.sluice.fabric.run.Simulation;
import io.sluice.fabric.workload.Flows;
import io.sluice.testkit.Needs;
import io.sluice.tools.config.scenario.Plan;
import io.sluice.tools.config.scenario.ScenarioFile;
import io.sluice.tools.config.topology.TopologyNames;
import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Place;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrafficFileTest {
    private static final String MATRIX = """
            Nodes 8
            Connections 6
            Triggers 3
            # A comment
            0->1 id 1 start 2.5 size 1000 recv_done_trigger 1 send_done_trigger 2
            2->3 id 2 start 0 size 400000 send_done_trigger 2 prio 5
            1->4 id 3 trigger 1 size 3000 send_done_trigger 3
            5->6 id 4 trigger 2 size 4000 send_done_trigger 3
            6->7 id 5 trigger 3 size 5000
            6->7 id 6 trigger 3 size 6000
            trigger id 1 oneshot
            trigger id 2 barrier count 2
            trigger id 3 multishot
            """;

    @TempDir
    Path folder;

    private Report traffic(String text) {
        write(folder, "traffic", text);
        return run(folder, "jobs: {file: traffic}");
    }

    @Test
    void triggersStartFlowsInTurn() {
        Flows flows = traffic(MATRIX).results().flows();
        assertThat(flows.startPs(0)).isEqualTo(2_500_000);
        assertThat(flows.startPs(2)).isStrictlyBetween(flows.startPs(0) + 2_000_000, flows.endPs(0));
        assertThat(flows.startPs(3) - flows.endPs(1)).isBetween(0L, Picos.MICROSECOND);
        assertThat(flows.startPs(4) - flows.endPs(2)).isBetween(0L, Picos.MICROSECOND);
        assertThat(flows.startPs(5) - flows.endPs(3)).isBetween(0L, Picos.MICROSECOND);
    }

    @Test
    void aWideBarrierWaitsForAll() {
        Flows flows = traffic("0->1 start 0 size 9000 send_done_trigger 1\n".repeat(9)
                        + "2->3 trigger 1 size 1\n".repeat(9) + "trigger id 1 barrier count 9")
                .results()
                .flows();
        long lastPs = IntStream.range(0, 9).mapToLong(flows::endPs).max().orElseThrow();
        assertThat(IntStream.range(9, 18).mapToLong(flow -> flows.startPs(flow) - lastPs))
                .allMatch(ps -> ps >= 0 && ps <= Picos.MICROSECOND);
    }

    @Test
    void ordinaryVariationsReadTheSame() throws IOException {
        String expected = traffic(MATRIX).json(true);
        String untidy =
                "\ufeff\n" + MATRIX.toUpperCase(Locale.ROOT).replace(" ", " \t").replace("\n", " \r\n\r\n");
        assertThat(traffic(untidy).json(true)).isEqualTo(expected);
        Files.writeString(folder.resolve("traffic"), MATRIX, StandardCharsets.UTF_16);
        assertThat(run(folder, "jobs: {file: traffic}").json(true)).isEqualTo(expected);
    }

    @Test
    void aMatrixFailsAnUplink() {
        write(
                folder,
                "traffic",
                "Failures 1\n0->15 start 0 size 500000\nfailure switch_type AGG switch_id 1 link_id 1\n");
        Report report = run(
                folder,
                "{topology: fat_tree, nic: {transport: uet}, reroute_delay: 0, jobs: {file: traffic}, watch: agg1}");
        assertThat(figure(report, "watched.agg1>core3.wire_bytes")).isZero();
        assertThat(figure(report, "watched.agg1>core1.wire_bytes")).isPositive();
        assertThat(figure(report, "resends")).isZero();
    }

    @Test
    void hpccsFlowsGoByItsTopologysNumbers() {
        write(folder, "topology", "4 1 3\n1\n0 1 100Gbps 1us 0\n2 1 100Gbps 1us 0\n3 1 100Gbps 1us 0\n");
        write(folder, "traffic", "2\n2 0 3 100 5000 2\n3 0 3 100 7000 2.000001\n0 2 3 100 1 3\nsrc dst priority\n");
        Report report = run(folder, "{topology: {file: topology}, jobs: {file: traffic}}");
        assertThat(flows(report)).containsExactly("1>0:5000", "2>0:7000");
        assertThat(report.results().flows().startPs(1)).isEqualTo(2_000_001 * Picos.MICROSECOND);
    }

    @Test
    void aDistributionGivesItsLoad() {
        write(folder, "sizes", "0 0\r\n\r\n1000 50\r\n9e3 100\r\n");
        Report report = run(folder, "jobs: {kind: poisson, sizes: sizes, load: 10%, duration: 400us}");
        assertThat(figure(report, "flows.bytes") / figure(report, "flows.total"))
                .isCloseTo(2750, within(275.0));
        assertThat(figure(report, "flows.goodput_gbps")).isCloseTo(80, within(10.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"roce", "uet"})
    void aLossyRunsCaptureGivesItsFlowsOnce(String transport) throws IOException {
        Plan plan = Scenarios.read(folder, """
                topology: {hosts: 3, overrides: {link: host0, bit_error_rate: 5e-6}}
                nic: {timeout: 50us, transport: %s}
                jobs: {flows: [{from: 1, to: 0, size: 200001B}, {from: 1, to: 2, size: 9KB, start: 300us}]}
                """.formatted(transport)).plan();
        try (OutputStream out = Files.newOutputStream(folder.resolve("link.pcapng"))) {
            Simulation simulation = new Simulation(plan.scenario(), 1);
            simulation.capture(
                    new TopologyNames(plan.scenario().network().topology()).link("host1", Place.of("test")), out);
            assertThat(simulation.run(Simulation.Observer.NONE).counters().get("retransmitted_packets"))
                    .isPositive();
        }
        Report again = run(folder, "jobs: {file: link.pcapng, hosts: 5-7}");
        assertThat(flows(again)).containsExactly("6>5:200001", "6>7:9000");
        assertThat(again.results().flows().startPs(1)).isEqualTo(300 * Picos.MICROSECOND);
    }

    /** The counts and sizes are those of the commands that made the captures. */
    @ParameterizedTest
    @CsvSource({
        "rc-send-multi, 40, 163960",
        "ipv6-rping, 30, 1320",
        "ud-send, 100, 20000",
        "loss-random.a, 100, 204800",
        "loss-read-response.a, 20, 81920",
        "loss-write-nak.a, 30, 122880"
    })
    void softRoceCapturesGiveTheirMessages(String name, int count, int bytes) {
        Report report = run(folder, "jobs: {file: " + Needs.shared("captures/softroce/" + name + ".pcap") + "}");
        assertThat(figure(report, "flows.completed")).isEqualTo(count);
        assertThat(figure(report, "flows.bytes")).isEqualTo(bytes);
    }

    @Test
    void htsimsSingleFlowTakesItsTime() {
        Report report = run(ScenarioFile.read(Needs.projectRoot().resolve("config/scenarios/htsim.yaml"))
                .with(List.of(
                        ScenarioFile.topologyOf(Needs.shared("workloads/htsim/fat_tree_128.topo")
                                .toString()),
                        ScenarioFile.trafficOf(
                                Needs.shared("workloads/htsim/single_2MB.cm").toString())))
                .plan());
        // htsim takes 176.2 us with headers that are 62 bytes shorter.
        assertThat(figure(report, "flows.completion_us.max")).isCloseTo(176.2 + 494 * 62 * 80e-6, within(0.2));
        assertThat(figure(report, "packets_delivered")).isEqualTo(489);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ;                                          | traffic: is empty
            Nodes 8                                    | traffic: has no flows
            Connections 2;0->1 start 0 size 1          | traffic:1: declares 2 connections, and the file has 1
            ;0->9 start 0 size 1                       | traffic:2: destination: node 9 is not among the 8 hosts
            1->1 start 0 size 1                        | traffic:1: host 1 would send to itself
            0->1 strat 0 size 1                        | unknown key 'strat'; did you mean 'start'?
            0->1 size 1                                | needs a 'start' or a 'trigger'
            0->1 start 0 size                          | size takes one value
            0->1 start 0,5 size 1                      | traffic:1: start: '0,5' is not
            0->1 start 0 size -1                       | traffic:1: size: '-1' is out of range
            0->1 trigger 4 size 1                      | traffic:1: trigger 4 is not defined
            trigger id 1 barrier                       | 'count' is missing
            failure switch_type AGG switch_id 0 link_id 0 | no such switches
            3;0 1 3 100 5 0                            | traffic:1: declares 3 flows, and the file has 1
            1;0 1 3 5 0                                | traffic:2: expected source, destination
            66 1 65                                    | is this a topology
            """)
    void refuses(String lines, String message) {
        assertThatThrownBy(() -> traffic(lines.replace(';', '\n')))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }
}
