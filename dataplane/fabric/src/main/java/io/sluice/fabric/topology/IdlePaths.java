package io.sluice.fabric.topology;

import io.sluice.congestion.time.Pacer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * What paths take in the idle, unbroken fabric. Of the paths with the fewest links, the quickest counts. Any thread may
 * use it.
 */
public final class IdlePaths {
    /** Paths are compared by the time that a packet of this size takes. */
    private static final int USUAL_PACKET_BYTES = 4096;

    private final Wiring wiring;
    private final Topology topology;
    private final boolean[] usable;

    /** For each link, its time with half the latency of each end, which makes it the same both ways. */
    private final long[] costsPs;

    /** By leaf, once it has been asked for: each switch's port towards it. */
    private final AtomicReferenceArray<short @Nullable []> trees;

    /** The path between two hosts. Sizes are those on the wire, with whatever framing is to count. */
    public record Path(int from, int to, List<Topology.Link> links, long latencyPs) {
        public Path {
            links = List.copyOf(links);
        }

        /** The cables' delays and the switches' latencies, one way. */
        public long delayPs() {
            long sumPs = latencyPs;
            for (Topology.Link link : links) {
                sumPs += link.delayPs();
            }
            return sumPs;
        }

        /** A packet there and its acknowledgement back, each stored and forwarded at every switch. */
        public long roundTripPs(int packetBytes, int ackBytes) {
            long sumPs = 2 * delayPs();
            for (Topology.Link link : links) {
                sumPs += Pacer.durationPs(packetBytes, link.rateBps()) + Pacer.durationPs(ackBytes, link.rateBps());
            }
            return sumPs;
        }

        public long bottleneckBps() {
            long leastBps = Long.MAX_VALUE;
            for (Topology.Link link : links) {
                leastBps = Math.min(leastBps, link.rateBps());
            }
            return leastBps;
        }
    }

    public IdlePaths(Topology topology) {
        this(new Wiring(topology));
    }

    public IdlePaths(Wiring wiring) {
        this.wiring = wiring;
        topology = wiring.topology();
        usable = wiring.usable(new BitSet());
        trees = new AtomicReferenceArray<>(wiring.switches());
        costsPs = new long[usable.length];
        for (int index = 0; index < costsPs.length; index++) {
            Topology.Link link = wiring.link(index);
            costsPs[index] = link.delayPs()
                    + Pacer.durationPs(USUAL_PACKET_BYTES, link.rateBps())
                    + (topology.latencyPs(link.one()) + topology.latencyPs(link.other())) / 2;
        }
    }

    public Path between(int from, int to) {
        int leaf = wiring.leafOf(to);
        short[] tree = trees.get(leaf);
        if (tree == null) {
            tree = search(leaf, new long[wiring.switches()]);
            trees.set(leaf, tree);
        }
        List<Topology.Link> links = new ArrayList<>();
        links.add(wiring.link(wiring.linkOf(from)));
        long latencyPs = topology.switches().get(leaf).latencyPs();
        for (int at = wiring.leafOf(from); at != leaf; at = wiring.peers(at)[tree[at]]) {
            links.add(wiring.link(wiring.links(at)[tree[at]]));
            latencyPs += topology.switches().get(at).latencyPs();
        }
        links.add(wiring.link(wiring.linkOf(to)));
        return new Path(from, to, links, latencyPs);
    }

    /** The path between the two hosts that are furthest apart in time. */
    public Path diameter() {
        int[] slowest = new int[wiring.switches()];
        for (int leaf : wiring.leaves()) {
            slowest[leaf] = slowestHost(leaf, -1);
        }
        Set<List<Long>> seen = new HashSet<>();
        long[] timesPs = new long[wiring.switches()];
        long mostPs = -1;
        int from = 0;
        int to = 0;
        for (int leaf : wiring.leaves()) {
            int second = slowestHost(leaf, slowest[leaf]);
            if (seen.add(surroundings(leaf, slowest[leaf], second))) {
                trees.set(leaf, search(leaf, timesPs));
                for (int other : wiring.leaves()) {
                    int host = other == leaf ? second : slowest[other];
                    long timePs = host < 0 ? -1 : hostCostPs(host) + timesPs[other] + hostCostPs(slowest[leaf]);
                    if (timePs > mostPs) {
                        mostPs = timePs;
                        from = host;
                        to = slowest[leaf];
                    }
                }
            }
        }
        return between(from, to);
    }

    /** Leaves that are alike in this, as those of a pod usually are, need only one search between them. */
    private List<Long> surroundings(int leaf, int slowest, int second) {
        List<Long> marks = new ArrayList<>();
        marks.add(hostCostPs(slowest));
        marks.add(second < 0 ? -1 : hostCostPs(second));
        for (int port = 0; port < wiring.peers(leaf).length; port++) {
            int link = wiring.links(leaf)[port];
            if (wiring.peers(leaf)[port] != Wiring.HOST && usable[link]) {
                marks.add((long) wiring.peers(leaf)[port]);
                marks.add(costsPs[link]);
            }
        }
        return marks;
    }

    /** -1 if the leaf has no other. */
    private int slowestHost(int leaf, int except) {
        int slowest = -1;
        for (int link : wiring.links(leaf)) {
            int node = wiring.link(link).peerOf(topology.hosts() + leaf);
            if (topology.isHost(node) && node != except && (slowest < 0 || hostCostPs(node) > hostCostPs(slowest))) {
                slowest = node;
            }
        }
        return slowest;
    }

    private long hostCostPs(int host) {
        return costsPs[wiring.linkOf(host)];
    }

    /** Breadth first from a leaf. Returns each switch's port towards it, and fills in the times. */
    private short[] search(int leaf, long[] timesPs) {
        int[] arrivals = new int[wiring.switches()];
        int[] depths = new int[arrivals.length];
        int[] queue = new int[arrivals.length];
        queue[0] = leaf;
        depths[leaf] = 1;
        timesPs[leaf] = 0;
        short[] tree = new short[arrivals.length];
        for (int head = 0, tail = 1; head < tail; head++) {
            int at = queue[head];
            tree[at] = (short) wiring.port(arrivals[at], topology.hosts() + at);
            int[] peers = wiring.peers(at);
            int[] links = wiring.links(at);
            for (int port = 0; port < peers.length; port++) {
                int peer = peers[port];
                if (peer == Wiring.HOST || !usable[links[port]]) {
                    continue;
                }
                if (depths[peer] == 0) {
                    depths[peer] = depths[at] + 1;
                    timesPs[peer] = Long.MAX_VALUE;
                    queue[tail++] = peer;
                }
                if (depths[peer] > depths[at] && timesPs[at] + costsPs[links[port]] < timesPs[peer]) {
                    timesPs[peer] = timesPs[at] + costsPs[links[port]];
                    arrivals[peer] = links[port];
                }
            }
        }
        return tree;
    }
}
