package io.sluice.fabric.topology;

import io.sluice.congestion.time.Picos;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A small fabric of each shape, and a plain search to hold results against. */
public final class Examples {
    public static final Hardware HARDWARE = Hardware.of(100_000_000_000L, Picos.MICROSECOND);

    private Examples() {}

    public static Stream<Shape> shapes() {
        return Stream.of(
                new OneSwitch(5),
                new Dumbbell(3, 2, 2),
                new LeafSpine(5, 3, 2, 2),
                new LeafSpine(70, 1, 2, 1),
                FatTree.of(4),
                new FatTree(3, 3, 1, 2, 3, 2, 2),
                new MultiRail(5, 4, 2, 2, 1),
                new ThreeTier(2, 3, 2, true),
                new ThreeTier(2, 2, 2, false),
                new Torus(List.of(5), 2, 1),
                new Torus(List.of(4, 3, 2), 1, 1),
                new DragonflyPlus(5, 2, 2, 2, 2),
                new DragonflyPlus(3, 2, 1, 3, 1));
    }

    /** The links from each node to this one, by Bellman and Ford's method; {@link Short#MAX_VALUE} if no path leads there. */
    public static int[] hopsTo(Topology topology, int node, Predicate<Integer> usable) {
        int[] hops = new int[topology.nodes()];
        Arrays.fill(hops, Short.MAX_VALUE);
        hops[node] = 0;
        for (int[] before = {}; !Arrays.equals(before, hops); ) {
            before = hops.clone();
            for (int index = 0; index < topology.links().size(); index++) {
                Topology.Link link = topology.links().get(index);
                if (usable.test(index)) {
                    hops[link.one()] = Math.min(hops[link.one()], hops[link.other()] + 1);
                    hops[link.other()] = Math.min(hops[link.other()], hops[link.one()] + 1);
                }
            }
        }
        return hops;
    }

    public static int node(Topology topology, String name) {
        return IntStream.range(0, topology.nodes())
                .filter(node -> topology.name(node).equals(name))
                .findFirst()
                .orElseThrow();
    }

    public static int link(Wiring wiring, String name) {
        return IntStream.range(0, wiring.topology().links().size())
                .filter(link -> wiring.name(link).equals(name))
                .findFirst()
                .orElseThrow();
    }
}
