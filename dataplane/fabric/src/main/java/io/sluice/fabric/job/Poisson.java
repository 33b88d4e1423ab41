package io.sluice.fabric.job;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.FlowGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Each host starts flows at random times, each to another of the hosts and on a connection of its own.
 *
 * @param load the share of its link's rate that a host's payload comes to
 * @param durationPs for how long flows keep starting
 */
public record Poisson(List<Integer> hosts, Sizes sizes, double load, long startPs, long durationPs) implements Job {
    /** Each connection stays open for a while after its flow. */
    private static final long OPEN_PS = 2 * Picos.MILLISECOND;

    private record Arrival(long atPs, int source, int destination, long bytes) {}

    public Poisson {
        hosts = List.copyOf(hosts);
        if (hosts.size() < 2 || !(load > 0)) {
            throw new IllegalArgumentException("random arrivals need two hosts or more, and a load above 0");
        }
    }

    @Override
    public void addTo(FlowGraph graph, Topology topology, SeededRandom random) {
        List<Arrival> arrivals = new ArrayList<>();
        double[] gapsPs = meanGapsPs(topology);
        for (int i = 0; i < hosts.size(); i++) {
            for (double atPs = gap(gapsPs[i], random); atPs < (double) durationPs; atPs += gap(gapsPs[i], random)) {
                int other = (i + 1 + (int) (random.nextDouble() * (hosts.size() - 1))) % hosts.size();
                arrivals.add(new Arrival(startPs + (long) atPs, hosts.get(i), hosts.get(other), sizes.draw(random)));
            }
        }
        arrivals.sort(Comparator.comparingLong(Arrival::atPs));
        arrivals.forEach(
                each -> graph.flow(each.source(), each.destination(), each.bytes(), each.atPs(), FlowGraph.OWN_LANE));
    }

    @Override
    public Extent extent(Topology topology) {
        double perPs =
                Arrays.stream(meanGapsPs(topology)).map(gapPs -> 1 / gapPs).sum();
        return new Extent(perPs * (double) durationPs, perPs * (double) Math.min(durationPs, OPEN_PS));
    }

    private double[] meanGapsPs(Topology topology) {
        long[] ratesBps = new long[topology.hosts()];
        for (Topology.Link link : topology.links()) {
            IntStream.of(link.one(), link.other())
                    .filter(topology::isHost)
                    .forEach(host -> ratesBps[host] = link.rateBps());
        }
        double bitPicos = sizes.meanBytes() * Byte.SIZE * (double) Picos.SECOND;
        return hosts.stream()
                .mapToDouble(host -> bitPicos / (load * (double) ratesBps[host]))
                .toArray();
    }

    private static double gap(double meanPs, SeededRandom random) {
        return -meanPs * StrictMath.log(1 - random.nextDouble());
    }
}
