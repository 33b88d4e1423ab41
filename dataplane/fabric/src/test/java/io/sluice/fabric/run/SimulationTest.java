package io.sluice.fabric.run;

import static io.sluice.fabric.run.Runs.digest;
import static io.sluice.fabric.run.Runs.hosts;
import static io.sluice.fabric.run.Runs.run;
import static io.sluice.fabric.run.Runs.scenario;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.WatchdogConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.fabric.job.Collective;
import io.sluice.fabric.job.Delivery;
import io.sluice.fabric.job.Incast;
import io.sluice.fabric.job.Job;
import io.sluice.fabric.job.Permutation;
import io.sluice.fabric.network.NetworkConfig;
import io.sluice.fabric.network.Networks;
import io.sluice.fabric.topology.FatTree;
import io.sluice.fabric.topology.LeafSpine;
import io.sluice.fabric.topology.OneSwitch;
import io.sluice.fabric.topology.Torus;
import io.sluice.fabric.workload.Flows;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
    private static final long MS = Picos.MILLISECOND;

    private static Job oneFlow(int from, int to, long bytes) {
        return new Incast(List.of(from), to, bytes, 0, Delivery.PLAIN);
    }

    private static Scenario with(Scenario base, NetworkConfig network, long limitPs, Scenario.Outage... outages) {
        return new Scenario(network, base.workload(), List.of(outages), 100 * Picos.MICROSECOND, limitPs, 0, List.of());
    }

    @Test
    void oneRoceFlowMatchesAHandCalculation() {
        Results results = run(scenario(new OneSwitch(2), Service.RC, oneFlow(0, 1, 10 * 4096)));

        // With framing the first packet has 4,194 bytes, the others 4,178 and the ACK 86; a byte takes 80 ps. The
        // switch
        // sends each packet on once the one before has left, so they all stay one first packet behind.
        long expectedPs = 80 * (4_194 + 9 * 4_178 + 4_194 + 2 * 86) + 4 * Picos.MICROSECOND;
        assertThat(results.flows().endPs(0)).isEqualTo(expectedPs);
        assertThat(results.flows().idealPs(0)).isEqualTo(expectedPs);
        assertThat(results.packetsDelivered()).isEqualTo(10);
    }

    @Test
    void oneUetFlowMatchesAHandCalculation() {
        Results results = run(scenario(new OneSwitch(2), Service.RUD, oneFlow(0, 1, 10 * 4096)));

        // A packet has 42 bytes up to UDP, 12 of PDS, 44 of SES, 4,096, a CRC and 24 of framing. The ACK has 32 and 12.
        long expectedPs = 80 * (11 * 4_222 + 2 * 114) + 4 * Picos.MICROSECOND;
        assertThat(results.flows().endPs(0)).isEqualTo(expectedPs);
        assertThat(results.flows().idealPs(0)).isEqualTo(expectedPs);
        assertThat(results.packetsDelivered()).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource(names = {"RC", "RUD"})
    void threadsChangeNoResult(Service service) {
        Scenario scenario = scenario(
                FatTree.of(12),
                service,
                new Permutation(hosts(432), 0, 100_000, 0, Delivery.PLAIN),
                new Collective(
                        Collective.Kind.ALL_TO_ALL,
                        Collective.Algorithm.DIRECT,
                        List.of(0, 100, 200, 400),
                        List.of(80_000L),
                        2,
                        0,
                        new Delivery(2, 10_000, 2)));
        assertThat(Networks.build(scenario.network(), 1).fabric().regionCount()).isGreaterThan(1);
        Results alone = run(scenario, 1);
        assertThat(alone.ending()).isEqualTo(Results.Ending.COMPLETED);
        assertThat(digest(run(scenario, 3))).isEqualTo(digest(alone));
    }

    @Test
    void aCaptureChangesNoResultAndOpensInTshark(@TempDir Path folder) throws IOException {
        Needs.programs("tshark");
        Scenario scenario =
                scenario(new OneSwitch(3), Service.RC, new Incast(List.of(0, 1), 2, 1 << 20, 0, Delivery.PLAIN));
        Path file = folder.resolve("link.pcapng");
        Simulation simulation = new Simulation(scenario, 1);
        try (OutputStream stream = Files.newOutputStream(file)) {
            simulation.capture(0, stream);
            assertThat(digest(simulation.run(Simulation.Observer.NONE))).isEqualTo(digest(run(scenario)));
        }
        List<String> lines = Command.run(List.of(
                        "tshark",
                        "-r",
                        file.toString(),
                        "-T",
                        "fields",
                        "-e",
                        "frame.time_delta",
                        "-e",
                        "infiniband.bth.opcode",
                        "-e",
                        "frame.len"))
                .orFail()
                .lines()
                .toList();
        assertThat(lines).noneMatch(line -> line.startsWith("-"));
        assertThat(lines).filteredOn(line -> line.endsWith("\t7\t4154")).hasSize(254);
    }

    @Test
    void theTimelineAddsUpToWhatWasDelivered() {
        Results results =
                run(scenario(new OneSwitch(5), Service.RC, new Incast(hosts(4), 4, 4 << 20, 5 * MS, Delivery.PLAIN)));
        Results.Timeline timeline = results.timeline();
        double bytes = timeline.goodputBps().values().stream()
                .mapToDouble(bps -> bps * timeline.intervalPs() / 8e12)
                .sum();
        assertThat(results.startPs()).isEqualTo(5 * MS);
        assertThat(bytes).isBetween(0.99 * (16 << 20), 1.0001 * (16 << 20));
        assertThat(timeline.queuesBytes().getFirst().name()).endsWith("> host4");
        assertThat(results.ports())
                .filteredOn(port -> port.to() == 4)
                .singleElement()
                .matches(port -> port.load() > 0.99);
        assertThat(results.ports()).filteredOn(port -> port.from() < 4).allMatch(port -> port.pausedPs() > MS / 2);
    }

    @ParameterizedTest
    @EnumSource(names = {"RC", "RUD"})
    void flowsSurviveASpineThatFails(Service service) {
        Scenario base =
                scenario(new LeafSpine(2, 4, 2, 1), service, new Permutation(hosts(8), 4, 2 << 20, 0, Delivery.PLAIN));
        int spine = base.network().topology().nodes() - 1;
        Results results = run(with(
                base, base.network(), Picos.SECOND, new Scenario.Outage(true, spine, 50 * Picos.MICROSECOND, null)));
        assertThat(results.ending()).isEqualTo(Results.Ending.COMPLETED);
        assertThat(results.counters().get("retransmitted_packets")).isPositive();
    }

    @Test
    void aFlowThatIsCutOffSaysSo() {
        Scenario base = scenario(new OneSwitch(2), Service.RC, oneFlow(0, 1, 1 << 20));
        Results results = run(with(
                base, base.network(), 5 * Picos.SECOND, new Scenario.Outage(false, 1, 20 * Picos.MICROSECOND, null)));
        assertThat(results.ending()).isEqualTo(Results.Ending.FAILED);
        assertThat(results.waits())
                .singleElement()
                .asString()
                .startsWith("flow 0 of job0, host0 > host1, with ")
                .endsWith("it failed with status 12 (IBV_WC_RETRY_EXC_ERR); no route leads there");
    }

    @Test
    void theTimeLimitAndAnInterruptionKeepWhatThereIs() throws IOException {
        Scenario base = scenario(new OneSwitch(2), Service.RC, oneFlow(0, 1, 5L << 30));
        Results limited = run(with(base, base.network(), MS));
        assertThat(limited.ending()).isEqualTo(Results.Ending.TIME_LIMIT);
        assertThat(limited.flows().deliveredBytes(0)).isBetween(12_000_000L, 12_500_000L);
        assertThat(limited.waits()).singleElement().asString().contains("it waits for");
        Results stopped = new Simulation(base, 1).run((elapsedPs, _) -> elapsedPs < MS);
        assertThat(stopped.ending()).isEqualTo(Results.Ending.INTERRUPTED);
        assertThat(stopped.flows().deliveredBytes(0)).isGreaterThan(12_000_000L);
    }

    @Test
    void namesTheCycleOfAPfcDeadlock() {
        Scenario base = scenario(
                new Torus(List.of(5), 1, 1), Service.RC, new Permutation(hosts(5), 2, 200 << 20, 0, Delivery.PLAIN));
        NetworkConfig network = base.network();
        WatchdogConfig off = WatchdogConfig.DEFAULT.withAction(WatchdogConfig.Action.OFF);
        NetworkConfig unguarded = new NetworkConfig(
                1,
                network.topology(),
                network.switches().withWatchdog(off),
                network.edgePort(),
                network.fabricPort(),
                network.nics().withWatchdog(off).withRoce(network.nics().roce().withSendWindow(4096)));
        Results results = run(with(base, unguarded, 10 * Picos.SECOND));
        assertThat(results.ending()).isIn(Results.Ending.STALLED, Results.Ending.FAILED);
        assertThat(results.waits()).hasSize(5);
        assertThat(results.timeline().intervalPs())
                .as("the onset is not blurred")
                .isLessThan(100 * Picos.MICROSECOND);
        assertThat(results.deadlock()).hasSize(5).allMatch(line -> line.contains("has sent nothing in priority 3"));
        for (int i = 0; i < 5; i++) {
            String next = results.deadlock().get(i).split(" ", -1)[2];
            assertThat(results.deadlock().get((i + 1) % 5)).startsWith(next + " > ");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RC", "RUD"})
    void theFlowsOfALongQueueAddUpToWhatWasDelivered(Service service) {
        Scenario base =
                scenario(new OneSwitch(2), service, new Incast(List.of(0), 1, 1_000_000, 0, new Delivery(1, 10, 0)));
        Flows flows = run(with(base, base.network(), 50 * Picos.MICROSECOND)).flows();
        long completed = IntStream.range(0, flows.count())
                .filter(flow -> flows.state(flow) == Flows.State.COMPLETED)
                .count();
        assertThat(completed).isBetween(100L, 10_000L);
        assertThat(IntStream.range(0, flows.count())
                        .mapToLong(flows::deliveredBytes)
                        .sum())
                .isEqualTo(10 * completed);
    }

    @Test
    void plotsTheLargestFlows() {
        Results results = run(scenario(
                new OneSwitch(20),
                Service.RC,
                new Incast(hosts(18), 19, 100, 0, Delivery.PLAIN),
                oneFlow(18, 19, 100_000)));
        assertThat(results.timeline().flowRatesBps())
                .extracting(Results.Series::name)
                .hasSize(16)
                .startsWith("host0 > host19")
                .endsWith("host14 > host19", "host18 > host19");
    }

    @Test
    void longPausesAreNoDeadlock() {
        Results results = run(
                scenario(new LeafSpine(3, 8, 1, 1), Service.RC, new Incast(hosts(23), 23, 3 << 20, 0, Delivery.PLAIN)));
        assertThat(results.counters().get("tx_pause_ctrl_phy")).isPositive();
        assertThat(results.ending()).isEqualTo(Results.Ending.COMPLETED);
        assertThat(results.deadlock()).isEmpty();
    }
}
