package io.sluice.fabric.topology;

import java.util.ArrayList;
import java.util.List;

/** A topology while a shape lays it out. */
final class Draft {
    private final int hosts;
    private final Hardware hardware;
    private final List<Topology.Site> switches = new ArrayList<>();
    private final List<Topology.Link> links = new ArrayList<>();

    Draft(Size size, Hardware hardware) {
        if (size.hosts() > Size.MOST_HOSTS || size.links() > Size.MOST_LINKS) {
            throw new IllegalArgumentException("the fabric has " + size.hosts() + " hosts and " + size.links()
                    + " links; the limits are " + Size.MOST_HOSTS + " and " + Size.MOST_LINKS);
        }
        hosts = (int) size.hosts();
        this.hardware = hardware;
    }

    /** Adds a switch, and returns its node number. */
    int add(String name, int tier, int group) {
        switches.add(new Topology.Site(name, tier, group, hardware.latencyPs(tier)));
        return hosts + switches.size() - 1;
    }

    /** Adds numbered switches, so many to a group or with 0 in none, and returns the node number of the first. */
    int addRow(String name, int count, int tier, int perGroup) {
        for (int i = 0; i < count; i++) {
            add(name + i, tier, perGroup == 0 ? -1 : i / perGroup);
        }
        return hosts + switches.size() - count;
    }

    void attach(int host, int leaf) {
        join(host, leaf, hardware.host(), 1);
    }

    /** Fills one leaf after another with hosts. */
    void attachAll(int firstLeaf, int hostsPerLeaf) {
        for (int host = 0; host < hosts; host++) {
            attach(host, firstLeaf + host / hostsPerLeaf);
        }
    }

    void join(int one, int other, Cable cable, int parallel) {
        for (int i = 0; i < parallel; i++) {
            add(cable.between(one, other, false));
        }
    }

    /** Joins each of a run of switches to each of another. */
    void mesh(int firstLower, int lowers, int firstUpper, int uppers, int parallel) {
        for (int lower = 0; lower < lowers; lower++) {
            for (int upper = 0; upper < uppers; upper++) {
                join(firstLower + lower, firstUpper + upper, hardware.fabric(), parallel);
            }
        }
    }

    void add(Topology.Link link) {
        links.add(link);
    }

    Topology finish(String description, int hostsPerServer) {
        return new Topology(description, hosts, hostsPerServer, switches, links);
    }

    static String count(long number, String one, String many) {
        return number + " " + (number == 1 ? one : many);
    }
}
