package io.sluice.fabric.topology;

import java.util.List;

/**
 * Hosts, switches and links. Nodes are numbered with the hosts first. A host is one NIC with one link, so a server with
 * several NICs is several hosts in a row.
 *
 * @param description one line, for reports
 * @param hostsPerServer how many hosts in a row share a server
 */
public record Topology(String description, int hosts, int hostsPerServer, List<Site> switches, List<Link> links) {
    public Topology {
        switches = List.copyOf(switches);
        links = List.copyOf(links);
    }

    /**
     * One switch.
     *
     * @param tier 0 for those with hosts, and one more for each step from them
     * @param group its pod, group or row, which drawings keep together; -1 if it has none
     * @param latencyPs what it adds to each frame's way
     */
    public record Site(String name, int tier, int group, long latencyPs) {}

    /**
     * A link between two nodes, alike in both directions.
     *
     * @param blocked whether it is there but carries nothing, as under spanning tree, until a failure makes it needed
     */
    public record Link(int one, int other, long rateBps, long delayPs, double bitErrorRate, boolean blocked) {}

    public int nodes() {
        return hosts + switches.size();
    }

    public boolean isHost(int node) {
        return node < hosts;
    }

    /** What users call a node: {@code host7}, or the switch's name. */
    public String name(int node) {
        return isHost(node) ? "host" + node : switches.get(node - hosts).name();
    }
}
