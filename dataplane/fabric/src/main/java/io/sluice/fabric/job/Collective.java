package io.sluice.fabric.job;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.CollectiveResult;
import io.sluice.fabric.workload.FlowGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A collective operation, run at each size in turn as nccl-tests does, with a barrier before each run. Sums take no time.
 *
 * @param ranks the host of each rank
 * @param sizes as nccl-tests counts them: the whole array, of which a rank's share is one part
 * @param iterations how often each size is run
 */
public record Collective(
        Kind kind,
        Algorithm algorithm,
        List<Integer> ranks,
        List<Long> sizes,
        int iterations,
        long startPs,
        Delivery delivery)
        implements Job {
    public enum Kind {
        ALL_REDUCE,
        ALL_GATHER,
        REDUCE_SCATTER,
        ALL_TO_ALL;

        public List<Algorithm> algorithms() {
            return switch (this) {
                case ALL_REDUCE -> List.of(Algorithm.RING, Algorithm.TREE, Algorithm.HALVING_DOUBLING);
                case ALL_GATHER, REDUCE_SCATTER -> List.of(Algorithm.RING, Algorithm.HALVING_DOUBLING);
                case ALL_TO_ALL -> List.of(Algorithm.DIRECT);
            };
        }

        boolean scatters() {
            return this != ALL_GATHER;
        }

        boolean gathers() {
            return this != REDUCE_SCATTER;
        }
    }

    public enum Algorithm {
        RING,
        /** Two binary trees with half the data each, in which no rank forwards for both. */
        TREE,
        HALVING_DOUBLING,
        DIRECT
    }

    public Collective {
        ranks = List.copyOf(ranks);
        sizes = List.copyOf(sizes);
        if (!kind.algorithms().contains(algorithm)) {
            throw new IllegalArgumentException(word(kind) + " cannot run by " + word(algorithm) + "; choose from "
                    + kind.algorithms().stream().map(Collective::word).collect(Collectors.joining(", ")));
        }
        if (ranks.size() < 2 || Set.copyOf(ranks).size() != ranks.size() || iterations < 1) {
            throw new IllegalArgumentException(
                    "a collective needs two different hosts or more, and one iteration or more");
        }
        if (algorithm == Algorithm.HALVING_DOUBLING && Integer.bitCount(ranks.size()) != 1) {
            throw new IllegalArgumentException("halving_doubling needs a power of two of ranks, not " + ranks.size());
        }
    }

    @Override
    public void addTo(FlowGraph graph, Topology topology, SeededRandom random) {
        Transfers transfers = new Transfers(graph, delivery, startPs);
        Schedules schedules = new Schedules(transfers, ranks, delivery);
        int barrier = transfers.barrier(List.of());
        double busFactor = (kind == Kind.ALL_REDUCE ? 2.0 : 1.0) * (ranks.size() - 1) / ranks.size();
        for (long bytes : sizes) {
            List<Integer> barriers = new ArrayList<>(List.of(barrier));
            for (int iteration = 0; iteration < iterations; iteration++) {
                barrier = transfers.barrier(
                        switch (algorithm) {
                            case RING -> schedules.ring(kind, bytes);
                            case TREE -> schedules.trees(bytes);
                            case HALVING_DOUBLING -> schedules.halvingDoubling(kind, bytes);
                            case DIRECT -> schedules.allToAll(bytes);
                        });
                barriers.add(barrier);
            }
            graph.time(
                    new CollectiveResult(
                            graph.jobName(), word(kind), word(algorithm), ranks.size(), bytes, 0, busFactor),
                    barriers);
        }
    }

    @Override
    public Extent extent(Topology topology) {
        double count = ranks.size();
        int passes = kind == Kind.ALL_REDUCE ? 2 : 1;
        int levels = Integer.numberOfTrailingZeros(ranks.size());
        double chunks = sizes.stream()
                .mapToDouble(bytes -> switch (algorithm) {
                    case RING, DIRECT ->
                        passes * count * (count - 1) * (double) delivery.chunks(Math.ceilDiv(bytes, ranks.size()));
                    case TREE -> 4 * count * (double) delivery.chunks(Math.ceilDiv(bytes, 2));
                    case HALVING_DOUBLING -> passes * count * (double) (levels + delivery.chunks(bytes));
                })
                .sum();
        double peers = switch (algorithm) {
            case RING -> 1;
            case TREE -> 4;
            case HALVING_DOUBLING -> levels;
            case DIRECT -> count - 1;
        };
        return delivery.extent(chunks * iterations, count * peers);
    }

    private static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }
}
