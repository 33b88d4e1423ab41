package io.sluice.tools.config.topology;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.fabric.topology.Cable;
import io.sluice.fabric.topology.FatTree;
import io.sluice.fabric.topology.Hardware;
import io.sluice.fabric.topology.LeafSpine;
import io.sluice.fabric.topology.Shape;
import io.sluice.fabric.topology.Size;
import io.sluice.fabric.topology.Topology;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Word;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** htsim's {@code .topo} format: a key and a value on each line, first of the whole tree and then of each tier. */
final class HtsimFile {
    private static final String NODES = "Nodes";
    private static final String TIERS = "Tiers";
    private static final String POD = "Podsize";
    private static final String TIER = "Tier";
    private static final String SPEED = "Downlink_speed_Gbps";
    private static final String DELAY = "Downlink_Latency_ns";
    private static final String DOWN = "Radix_Down";
    private static final String UP = "Radix_Up";
    private static final String RATIO = "Oversubscribed";
    private static final String BUNDLE = "Bundle";
    private static final String LATENCY = "Switch_Latency_ns";

    private static final List<String> HEAD_KEYS = List.of(NODES, TIERS, POD, TIER);

    /** Queue sizes are accepted and left to the scenario, as htsim's own UET runner overrides them. */
    private static final List<String> TIER_KEYS =
            List.of(TIER, SPEED, DELAY, DOWN, UP, RATIO, BUNDLE, LATENCY, "Queue_Down", "Queue_Up");

    private static final int MOST_TIERS = 3;
    private static final long GBPS = 1_000_000_000;

    private final Place file;
    private final Block head;
    private final Map<Integer, Block> tiers = new TreeMap<>();

    /** The head's values, or one tier's. */
    private record Block(String name, Place place, Map<String, Word> values) {
        <V> V get(String key, Type<V> type) {
            Word word = values.get(key);
            if (word == null) {
                throw place.error(name + " has no " + key);
            }
            return word.as(key, type);
        }

        int ports(String key) {
            return get(key, Numbers.integer(1, SwitchConfig.MAX_PORTS));
        }

        int factor(String key) {
            return values.containsKey(key) ? ports(key) : 1;
        }

        long rateBps() {
            return Math.round(get(SPEED, Numbers.ratio(0.001, (double) Cable.MOST_RATE_BPS / GBPS)) * GBPS);
        }

        long timePs(String key, int leastNs) {
            return Math.round(get(key, Numbers.ratio(leastNs, 1e9)) * Picos.NANOSECOND);
        }

        Cable cable() {
            return new Cable(rateBps(), timePs(DELAY, 1), 0);
        }

        void require(boolean holds, String key, String problem) {
            if (!holds) {
                Word word = values.get(key);
                throw (word == null ? place : word.place()).under(key).error(problem);
            }
        }
    }

    HtsimFile(Place file, Iterator<List<Word>> lines) {
        this.file = file;
        head = new Block("the head of the file", file, new HashMap<>());
        Block block = head;
        while (lines.hasNext()) {
            List<Word> line = lines.next();
            String key = key(line.getFirst(), tiers.isEmpty() ? HEAD_KEYS : TIER_KEYS);
            if (line.size() < 2) {
                throw line.getFirst().place().under(key).error("has no value");
            }
            Word value = line.get(1);
            if (key.equals(TIER)) {
                int tier = value.as(TIER, Numbers.integer(0, MOST_TIERS - 1));
                block = tiers.computeIfAbsent(tier, _ -> new Block("tier " + tier, value.place(), new HashMap<>()));
            } else {
                Word earlier = block.values().put(key, value);
                if (earlier != null) {
                    throw value.place().error(key + " is given twice, first at " + earlier.place() + "; keep one");
                }
            }
        }
    }

    Topology read() {
        int hosts = head.get(NODES, Numbers.integer(2, Size.MOST_HOSTS));
        int levels = head.get(TIERS, Numbers.integer(2, MOST_TIERS));
        int podHosts = head.get(POD, Numbers.integer(1, hosts));
        int hostsPerLeaf = tier(0).ports(DOWN);
        head.require(hosts % podHosts == 0, POD, hosts + " nodes do not make whole pods of " + podHosts);
        tier(0).require(
                        podHosts % hostsPerLeaf == 0,
                        DOWN,
                        "a pod of " + podHosts + " does not fill whole switches of " + hostsPerLeaf);
        tier(0).require(tier(0).factor(BUNDLE) == 1, BUNDLE, "must be 1 in tier 0, since a host has one link");
        int pods = hosts / podHosts;
        int leaves = podHosts / hostsPerLeaf;
        int aggs = switchesAbove(0, podHosts, 1);
        int bundle = tier(1).factor(BUNDLE);
        Shape shape = levels == 2
                ? new LeafSpine(pods * leaves, hostsPerLeaf, pods * aggs, bundle)
                : new FatTree(
                        pods,
                        leaves,
                        hostsPerLeaf,
                        aggs,
                        switchesAbove(1, (long) pods * aggs * tier(1).ports(DOWN), aggs),
                        bundle,
                        tier(2).factor(BUNDLE));
        List<Long> latenciesPs = IntStream.range(0, levels)
                .mapToObj(this::tier)
                .map(tier -> tier.values().containsKey(LATENCY) ? tier.timePs(LATENCY, 0) : 0)
                .toList();
        return Limit.build(
                shape,
                new Hardware(tier(0).cable(), tier(1).cable(), tier(levels - 1).cable(), latenciesPs),
                file);
    }

    /**
     * How many switches each one of a tier is joined to above it. Its ports upwards say so, and the capacities must agree.
     *
     * @param linksBelow the links that come up to this tier
     * @param planes the sets into which the switches above them fall
     */
    private int switchesAbove(int level, long linksBelow, int planes) {
        Block tier = tier(level);
        Block above = tier(level + 1);
        int up = tier.ports(UP);
        int bundle = above.factor(BUNDLE);
        tier.require(up % bundle == 0, UP, up + " ports do not make whole bundles of " + bundle);
        above.require(
                above.ports(DOWN) % bundle == 0,
                DOWN,
                above.ports(DOWN) + " ports do not make whole bundles of " + bundle);
        double needed = (double) linksBelow
                * tier.rateBps()
                / above.rateBps()
                / tier.factor(RATIO)
                / above.ports(DOWN)
                / planes
                * bundle;
        tier.require(
                Math.abs(needed - up) < 1e-6,
                UP,
                "is " + up + ", but the speeds, Oversubscribed " + tier.factor(RATIO) + " and tier " + (level + 1)
                        + "'s Radix_Down " + above.ports(DOWN) + " and Bundle " + bundle + " call for "
                        + CableKeys.plain(needed));
        return up / bundle;
    }

    private Block tier(int level) {
        Block tier = tiers.get(level);
        if (tier == null) {
            throw file.error("has no block 'Tier " + level + "'");
        }
        return tier;
    }

    private static String key(Word word, List<String> known) {
        return known.stream()
                .filter(word.text()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> word.place()
                        .error(Printable.quote(word.text()) + " is no key of htsim's topology format here; "
                                + Spelling.advice(word.text(), known)));
    }
}
