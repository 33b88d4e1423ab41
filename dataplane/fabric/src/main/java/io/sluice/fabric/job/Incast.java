package io.sluice.fabric.job;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.FlowGraph;
import java.util.List;

/** Each sender writes the same number of bytes to one receiver, all at once. */
public record Incast(List<Integer> senders, int receiver, long bytes, long startPs, Delivery delivery) implements Job {
    public Incast {
        senders = List.copyOf(senders);
    }

    @Override
    public void addTo(FlowGraph graph, Topology topology, SeededRandom random) {
        Transfers transfers = new Transfers(graph, delivery, startPs);
        long chunks = delivery.chunks(bytes);
        for (long chunk = 0; chunk < chunks; chunk++) {
            for (int sender : senders) {
                transfers.send(sender, receiver, Delivery.share(bytes, chunks, chunk), Transfers.NONE);
            }
        }
    }

    @Override
    public Extent extent(Topology topology) {
        return delivery.burst(senders.size(), bytes);
    }
}
