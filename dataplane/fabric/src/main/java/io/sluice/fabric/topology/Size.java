package io.sluice.fabric.topology;

/**
 * The counts that decide how much memory a fabric takes.
 *
 * @param links those to hosts included
 * @param routes roughly how many all switches hold together
 */
public record Size(long hosts, long switches, long links, long routes) {
    public static final int MOST_HOSTS = 1 << 21;
    public static final int MOST_LINKS = 1 << 24;

    /**
     * For a fabric whose routes are summed up by group.
     *
     * @param leaves the switches with hosts
     */
    static Size of(long hosts, long switches, long links, long leaves, long groups) {
        // Where every switch has hosts, about half of all destinations need a route of their own.
        double routes = leaves == switches
                ? leaves / 2.0 * leaves
                : leaves + (double) (switches - leaves) * Math.max(groups, leaves / groups);
        return new Size(hosts, switches, links, (long) routes);
    }

    public static Size of(Topology topology) {
        long leaves = 0;
        int lastGroup = 0;
        for (Topology.Site site : topology.switches()) {
            leaves += site.tier() == 0 ? 1 : 0;
            lastGroup = Math.max(lastGroup, site.group());
        }
        return of(topology.hosts(), topology.switches().size(), topology.links().size(), leaves, lastGroup + 1L);
    }
}
