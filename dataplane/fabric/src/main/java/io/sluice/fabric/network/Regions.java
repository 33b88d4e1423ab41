package io.sluice.fabric.network;

import io.sluice.fabric.topology.Wiring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shares the switches out among regions, by the topology alone. Hosts go with their leaf, and a group stays together. */
final class Regions {
    private static final int HOSTS_PER_REGION = 64;
    private static final int MOST = 32;

    private final int count;
    private final int[] regions;

    Regions(Wiring wiring) {
        int hosts = wiring.topology().hosts();
        count = Math.clamp(hosts / HOSTS_PER_REGION, 1, Math.min(MOST, wiring.leaves().length));
        regions = new int[wiring.switches()];
        int[] loads = new int[wiring.switches()];
        for (int host = 0; host < hosts; host++) {
            loads[wiring.leafOf(host)]++;
        }
        Map<Integer, List<Integer>> leavesByGroup = new HashMap<>();
        long before = 0;
        for (int leaf : wiring.leaves()) {
            regions[leaf] = (int) (before * count / hosts);
            before += loads[leaf];
            leavesByGroup
                    .computeIfAbsent(wiring.group(leaf), _ -> new ArrayList<>())
                    .add(leaf);
        }
        placeOthers(wiring, loads, leavesByGroup);
    }

    int count() {
        return count;
    }

    int of(int at) {
        return regions[at];
    }

    /** The other switches of a group spread evenly over the regions of its leaves. */
    private void placeOthers(Wiring wiring, int[] loads, Map<Integer, List<Integer>> leavesByGroup) {
        Map<Integer, List<Integer>> others = new TreeMap<>();
        for (int at = 0; at < regions.length; at++) {
            if (loads[at] == 0) {
                others.computeIfAbsent(wiring.group(at), _ -> new ArrayList<>()).add(at);
            }
        }
        for (Map.Entry<Integer, List<Integer>> group : others.entrySet()) {
            List<Integer> members = group.getValue();
            List<Integer> leaves = group.getKey() < 0 ? null : leavesByGroup.get(group.getKey());
            for (int i = 0; i < members.size(); i++) {
                regions[members.get(i)] = leaves == null
                        ? i % count
                        : regions[leaves.get((int) ((long) i * leaves.size() / members.size()))];
            }
        }
    }
}
