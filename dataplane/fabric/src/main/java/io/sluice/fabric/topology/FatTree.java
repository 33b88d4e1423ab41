package io.sluice.fabric.topology;

/**
 * Three tiers, numbered and wired as in htsim. Within a pod every leaf is joined to every aggregation switch. Core c is
 * joined to aggregation switch c mod {@code aggsPerPod} of every pod.
 *
 * @param parallel the links between one leaf and one aggregation switch
 * @param coreParallel those between one aggregation switch and one core
 */
public record FatTree(
        int pods, int leavesPerPod, int hostsPerLeaf, int aggsPerPod, int coresPerAgg, int parallel, int coreParallel)
        implements Shape {
    /** The full tree of switches with k ports. */
    public static FatTree of(int k) {
        return new FatTree(k, k / 2, k / 2, k / 2, k / 2, 1, 1);
    }

    @Override
    public Size size() {
        long leaves = (long) pods * leavesPerPod;
        long aggs = (long) pods * aggsPerPod;
        long hosts = leaves * hostsPerLeaf;
        long links = hosts + leaves * aggsPerPod * parallel + aggs * coresPerAgg * coreParallel;
        return Size.of(hosts, leaves + aggs + (long) aggsPerPod * coresPerAgg, links, leaves, pods);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int firstLeaf = draft.addRow("leaf", pods * leavesPerPod, 0, leavesPerPod);
        int firstAgg = draft.addRow("agg", pods * aggsPerPod, 1, aggsPerPod);
        int firstCore = draft.addRow("core", aggsPerPod * coresPerAgg, 2, 0);
        draft.attachAll(firstLeaf, hostsPerLeaf);
        for (int pod = 0; pod < pods; pod++) {
            draft.mesh(firstLeaf + pod * leavesPerPod, leavesPerPod, firstAgg + pod * aggsPerPod, aggsPerPod, parallel);
        }
        for (int agg = 0; agg < pods * aggsPerPod; agg++) {
            for (int i = 0; i < coresPerAgg; i++) {
                draft.join(
                        firstAgg + agg, firstCore + agg % aggsPerPod + i * aggsPerPod, hardware.core(), coreParallel);
            }
        }
        return draft.finish("fat tree with " + size().hosts() + " hosts in " + Draft.count(pods, "pod", "pods"), 1);
    }
}
