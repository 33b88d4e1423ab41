package io.sluice.fabric.topology;

/**
 * Groups that are each a leaf-spine, and whose spines join every group to every other by the same number of links.
 *
 * @param globalLinks the most that one spine has to other groups
 */
public record DragonflyPlus(int groups, int leavesPerGroup, int hostsPerLeaf, int spinesPerGroup, int globalLinks)
        implements Shape {
    public DragonflyPlus {
        long ports = (long) spinesPerGroup * globalLinks;
        if (groups < 2 || groups > ports + 1) {
            throw new IllegalArgumentException("with " + spinesPerGroup + " spines of " + globalLinks
                    + " global links in each group, there can be 2 to " + (ports + 1) + " groups, not " + groups);
        }
    }

    @Override
    public Size size() {
        long leaves = (long) groups * leavesPerGroup;
        long hosts = leaves * hostsPerLeaf;
        long links = hosts + leaves * spinesPerGroup + (long) groups * (groups - 1) / 2 * linksPerPair();
        long spines = (long) groups * spinesPerGroup;
        // A leaf's way depends on the group that it sends to.
        return new Size(hosts, leaves + spines, links, (leaves + spines) * groups + spines * leavesPerGroup);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int firstLeaf = draft.addRow("leaf", groups * leavesPerGroup, 0, leavesPerGroup);
        int firstSpine = draft.addRow("spine", groups * spinesPerGroup, 1, spinesPerGroup);
        draft.attachAll(firstLeaf, hostsPerLeaf);
        for (int group = 0; group < groups; group++) {
            draft.mesh(
                    firstLeaf + group * leavesPerGroup,
                    leavesPerGroup,
                    firstSpine + group * spinesPerGroup,
                    spinesPerGroup,
                    1);
        }
        for (int one = 0; one < groups; one++) {
            for (int other = one + 1; other < groups; other++) {
                for (int copy = 0; copy < linksPerPair(); copy++) {
                    draft.join(
                            firstSpine + spine(one, other, copy),
                            firstSpine + spine(other, one, copy),
                            hardware.core(),
                            1);
                }
            }
        }
        return draft.finish("Dragonfly+ with " + size().hosts() + " hosts in " + groups + " groups", 1);
    }

    private int linksPerPair() {
        return spinesPerGroup * globalLinks / (groups - 1);
    }

    /** A group's global links go to each other group in turn, and its spines take equal runs of them. */
    private int spine(int group, int toGroup, int copy) {
        long link = (long) copy * (groups - 1) + Math.floorMod(toGroup - group, groups) - 1;
        return group * spinesPerGroup + (int) (link * spinesPerGroup / ((long) linksPerPair() * (groups - 1)));
    }
}
