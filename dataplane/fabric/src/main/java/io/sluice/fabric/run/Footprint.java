package io.sluice.fabric.run;

import io.sluice.congestion.time.Pacer;
import io.sluice.fabric.job.Job;
import io.sluice.fabric.network.NetworkConfig;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.Carriage;
import java.util.List;

/** Estimates the memory that traffic adds to an idle network, from what its parts were measured to hold. */
public final class Footprint {
    /** A step, with its share of the waits. */
    private static final double STEP_BYTES = 160;

    /** A step's work request, while it is in a send queue. */
    private static final double POSTED_BYTES = 250;

    /** Two queue pairs. */
    private static final double CONNECTION_BYTES = 2_400;

    /** A host's transport and program. */
    private static final double HOST_BYTES = 5_000;

    /** A frame's handle and the bytes of its headers, which are outside the heap. */
    private static final double FRAME_BYTES = 330;

    /** What Ultra Ethernet's two ends remember of a packet. */
    private static final double UET_PACKET_BYTES = 130;

    /** For each packet that would just fill a path, about one more is queued or is an ACK. */
    private static final double UET_WINDOWS = 2;

    /** RoCE has no window, and fills the switches' buffers first. */
    private static final double ROCE_WINDOWS = 4;

    private Footprint() {}

    /** It assumes that queues hold a few round trips of each sender's data. */
    public static long trafficBytes(NetworkConfig network, Carriage carriage, List<Job.Extent> jobs) {
        double bytes = 0;
        double connections = 0;
        double packets = 0;
        double payloadBytes = 0;
        for (Job.Extent job : jobs) {
            bytes += job.steps() * STEP_BYTES + job.posted() * POSTED_BYTES + job.connections() * CONNECTION_BYTES;
            connections += job.connections();
            packets += job.posted() + job.connections() + job.payloadBytes() / carriage.mtu();
            payloadBytes += job.payloadBytes();
        }
        int hosts = network.topology().hosts();
        int meanPayload = Double.isInfinite(packets) ? carriage.mtu() : (int) (payloadBytes / Math.max(1, packets));
        boolean isUet = carriage.service().isUet();
        double window = (isUet ? UET_WINDOWS : ROCE_WINDOWS) * pathBytes(network) / carriage.wireBytes(meanPayload);
        double inFlight = Math.min(packets, Math.min(hosts, connections) * window);
        double packetBytes =
                FRAME_BYTES + (isUet ? UET_PACKET_BYTES : 0) + (network.nics().headersOnly() ? 0 : meanPayload);
        return (long) Math.min(1e18, bytes + Math.min(hosts, 2 * connections) * HOST_BYTES + inFlight * packetBytes);
    }

    /** What a host sends in a base round trip, on average. */
    private static double pathBytes(NetworkConfig network) {
        Topology topology = network.topology();
        return topology.links().stream()
                .filter(link -> topology.isHost(link.one()) || topology.isHost(link.other()))
                .mapToLong(link -> Pacer.bytesIn(network.nics().baseRttPs(), link.rateBps()))
                .average()
                .orElse(0);
    }
}
