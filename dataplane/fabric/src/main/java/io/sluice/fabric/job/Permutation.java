package io.sluice.fabric.job;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.FlowGraph;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Each host writes to one other, and is written to by one.
 *
 * @param shift each writes to the one this many places further on; 0 for a random pairing
 */
public record Permutation(List<Integer> hosts, int shift, long bytes, long startPs, Delivery delivery) implements Job {
    public Permutation {
        hosts = List.copyOf(hosts);
        if (hosts.size() < 2 || (shift != 0 && shift % hosts.size() == 0)) {
            throw new IllegalArgumentException("a permutation needs two hosts or more, and a shift that moves them");
        }
    }

    @Override
    public void addTo(FlowGraph graph, Topology topology, SeededRandom random) {
        Transfers transfers = new Transfers(graph, delivery, startPs);
        int count = hosts.size();
        int[] targets = shift == 0
                ? derangement(count, random)
                : IntStream.range(0, count)
                        .map(i -> Math.floorMod((long) i + shift, count))
                        .toArray();
        long chunks = delivery.chunks(bytes);
        for (long chunk = 0; chunk < chunks; chunk++) {
            for (int i = 0; i < count; i++) {
                transfers.send(
                        hosts.get(i), hosts.get(targets[i]), Delivery.share(bytes, chunks, chunk), Transfers.NONE);
            }
        }
    }

    @Override
    public Extent extent(Topology topology) {
        return delivery.burst(hosts.size(), bytes);
    }

    /** Shuffles until nothing is in its own place, which takes e tries on average and favours no outcome. */
    private static int[] derangement(int count, SeededRandom random) {
        int[] order = IntStream.range(0, count).toArray();
        while (IntStream.range(0, count).anyMatch(i -> order[i] == i)) {
            for (int i = count - 1; i > 0; i--) {
                int other = (int) (random.nextDouble() * (i + 1));
                int moved = order[other];
                order[other] = order[i];
                order[i] = moved;
            }
        }
        return order;
    }
}
