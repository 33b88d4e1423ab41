package io.sluice.fabric.topology;

/**
 * Two tiers, with every leaf joined to every spine.
 *
 * @param parallel the links between one leaf and one spine
 */
public record LeafSpine(int leaves, int hostsPerLeaf, int spines, int parallel) implements Shape {
    @Override
    public Size size() {
        long hosts = (long) leaves * hostsPerLeaf;
        return Size.of(hosts, (long) leaves + spines, hosts + (long) leaves * spines * parallel, leaves, 1);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int firstLeaf = draft.addRow("leaf", leaves, 0, 0);
        int firstSpine = draft.addRow("spine", spines, 1, 0);
        draft.attachAll(firstLeaf, hostsPerLeaf);
        draft.mesh(firstLeaf, leaves, firstSpine, spines, parallel);
        return draft.finish(
                "leaf-spine with " + size().hosts() + " hosts, " + Draft.count(leaves, "leaf", "leaves") + " and "
                        + Draft.count(spines, "spine", "spines"),
                1);
    }
}
