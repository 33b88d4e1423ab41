package io.sluice.fabric.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a topology of any graph, by working out its switches' tiers and pods. */
public final class Graphs {
    private static final int TIERS_WITH_PODS = 3;

    private Graphs() {}

    /**
     * A checked topology.
     *
     * @param names those of the switches, whose node numbers follow the hosts'
     * @param latenciesPs see {@link Hardware}
     * @throws Wiring.Fault if it is no fabric
     */
    public static Topology of(
            int hosts,
            List<String> names,
            List<Topology.Link> links,
            List<Long> latenciesPs,
            List<Integer> fileNumbers) {
        List<Topology.Site> sites = new ArrayList<>();
        names.forEach(name -> sites.add(new Topology.Site(name, 0, -1, 0)));
        Wiring wiring = new Wiring(new Topology("", hosts, 1, sites, links));
        int[] tiers = wiring.hopsFrom(wiring.leaves());
        int[] pods = pods(wiring, tiers);
        for (int at = 0; at < names.size(); at++) {
            sites.set(
                    at, new Topology.Site(names.get(at), tiers[at], pods[at], Hardware.ofTier(latenciesPs, tiers[at])));
        }
        String description = "graph with " + hosts + " hosts and " + Draft.count(names.size(), "switch", "switches");
        return new Topology(description, hosts, 1, sites, links, fileNumbers);
    }

    /** A pod is what stays joined without the third tier and those above it. */
    private static int[] pods(Wiring wiring, int[] tiers) {
        int[] pods = new int[tiers.length];
        Arrays.fill(pods, -1);
        if (Arrays.stream(tiers).max().orElse(0) + 1 < TIERS_WITH_PODS) {
            return pods;
        }
        Components joined = new Components(tiers.length);
        for (int at = 0; at < tiers.length; at++) {
            for (int peer : wiring.peers(at)) {
                if (peer != Wiring.HOST && Math.max(tiers[at], tiers[peer]) + 1 < TIERS_WITH_PODS) {
                    joined.join(at, peer);
                }
            }
        }
        Map<Integer, Integer> numbers = new HashMap<>();
        for (int at = 0; at < tiers.length; at++) {
            if (tiers[at] + 1 < TIERS_WITH_PODS) {
                numbers.putIfAbsent(joined.find(at), numbers.size());
                pods[at] = numbers.getOrDefault(joined.find(at), -1);
            }
        }
        return pods;
    }
}
