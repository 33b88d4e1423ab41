package io.sluice.fabric.run;

import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.fabric.job.Job;
import io.sluice.fabric.network.NetworkConfig;
import io.sluice.fabric.topology.Hardware;
import io.sluice.fabric.topology.Shape;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.Carriage;
import io.sluice.fabric.workload.Flows;
import io.sluice.fabric.workload.Traffic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** Small scenarios on 100 Gbit/s links of 1 us. */
public final class Runs {
    public static final Hardware HARDWARE = Hardware.of(100_000_000_000L, Picos.MICROSECOND);

    private Runs() {}

    public static Scenario scenario(Shape shape, Service service, Job... jobs) {
        Topology topology = shape.build(HARDWARE);
        QosConfig qos = service.isUet() ? QosConfig.UET : QosConfig.ROCE;
        PortConfig port = PortConfig.named("port").withMtu(4200);
        NetworkConfig network = new NetworkConfig(
                1,
                topology,
                SwitchConfig.of(List.of()).withReactionPs(Picos.MICROSECOND).withQos(qos),
                port,
                port,
                NicConfig.of(IpPrefix.parse("10.0.0.1/8"))
                        .withPort(port)
                        .withQos(qos)
                        .withReactionPs(Picos.MICROSECOND)
                        .withBaseRttPs(14 * Picos.MICROSECOND)
                        .withHeadersOnly(true));
        List<Job.Named> named = IntStream.range(0, jobs.length)
                .mapToObj(i -> new Job.Named("job" + i, jobs[i]))
                .toList();
        return new Scenario(
                network,
                built -> new Traffic(built, Job.graph(named, topology, 1), Carriage.of(service, 4096)),
                List.of(),
                0,
                10 * Picos.SECOND,
                0,
                List.of());
    }

    public static Results run(Scenario scenario) {
        return run(scenario, 1);
    }

    public static Results run(Scenario scenario, int threads) {
        try {
            return new Simulation(scenario, threads).run(Simulation.Observer.NONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Integer> hosts(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    /** Everything that a run found, in a form that compares. */
    public static List<Object> digest(Results results) {
        Flows flows = results.flows();
        List<Long> ends =
                IntStream.range(0, flows.count()).mapToObj(flows::endPs).toList();
        return List.of(ends, results.counters(), results.ports(), results.timeline(), results.collectives());
    }
}
