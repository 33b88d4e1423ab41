package io.sluice.fabric.topology;

/**
 * Servers with a NIC on each rail. The NICs of one rail in a unit of servers share a leaf, and spines join all leaves.
 *
 * @param parallel the links between one leaf and one spine
 */
public record MultiRail(int servers, int rails, int serversPerLeaf, int spines, int parallel) implements Shape {
    /** One scalable unit of a DGX SuperPOD, whose links run at {@link #SUPERPOD_RATE_BPS}. */
    public static final MultiRail SUPERPOD = new MultiRail(20, 8, 20, 5, 4);

    public static final long SUPERPOD_RATE_BPS = 200_000_000_000L;

    @Override
    public Size size() {
        long hosts = (long) servers * rails;
        long leaves = (long) units() * rails;
        return Size.of(hosts, leaves + spines, hosts + leaves * spines * parallel, leaves, 1);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int firstLeaf = draft.addRow("leaf", units() * rails, 0, units() == 1 ? 0 : rails);
        int firstSpine = draft.addRow("spine", spines, 1, 0);
        for (int host = 0; host < servers * rails; host++) {
            draft.attach(host, firstLeaf + host / rails / serversPerLeaf * rails + host % rails);
        }
        draft.mesh(firstLeaf, units() * rails, firstSpine, spines, parallel);
        return draft.finish(
                "multi-rail with " + Draft.count(servers, "server", "servers") + ", "
                        + Draft.count(rails, "rail", "rails") + " and " + Draft.count(spines, "spine", "spines"),
                rails);
    }

    private int units() {
        return Math.ceilDiv(servers, serversPerLeaf);
    }
}
