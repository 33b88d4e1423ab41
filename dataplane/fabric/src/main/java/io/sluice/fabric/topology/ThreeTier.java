package io.sluice.fabric.topology;

/**
 * The classic design: access switches under a pair of aggregation switches in each pod, and a pair of cores. Each switch
 * is joined to both above it, and the two of a pair to each other.
 *
 * @param blocking whether only a spanning tree rooted at the first core carries traffic
 */
public record ThreeTier(int pods, int leavesPerPod, int hostsPerLeaf, boolean blocking) implements Shape {
    @Override
    public Size size() {
        long leaves = (long) pods * leavesPerPod;
        long hosts = leaves * hostsPerLeaf;
        return Size.of(hosts, leaves + 2L * pods + 2, hosts + 2 * leaves + 5L * pods + 1, leaves, pods);
    }

    /** Blocked links are taken into use in their order, so those nearest the root come first. */
    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int firstLeaf = draft.addRow("access", pods * leavesPerPod, 0, leavesPerPod);
        int firstAgg = draft.addRow("agg", 2 * pods, 1, 2);
        int root = draft.addRow("core", 2, 2, 0);
        draft.attachAll(firstLeaf, hostsPerLeaf);
        draft.join(root, root + 1, hardware.core(), 1);
        for (int agg = firstAgg; agg < root; agg++) {
            joinToPair(draft, agg, root, hardware.core());
        }
        for (int agg = firstAgg; agg < root; agg += 2) {
            draft.add(hardware.fabric().between(agg, agg + 1, blocking));
        }
        for (int leaf = 0; leaf < pods * leavesPerPod; leaf++) {
            joinToPair(draft, firstLeaf + leaf, firstAgg + leaf / leavesPerPod * 2, hardware.fabric());
        }
        return draft.finish(
                "three tiers with " + size().hosts() + " hosts in " + Draft.count(pods, "pod", "pods")
                        + (blocking ? ", under spanning tree" : ""),
                1);
    }

    private void joinToPair(Draft draft, int lower, int firstUpper, Cable cable) {
        draft.join(lower, firstUpper, cable, 1);
        draft.add(cable.between(lower, firstUpper + 1, blocking));
    }
}
