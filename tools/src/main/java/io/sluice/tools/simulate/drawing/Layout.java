package io.sluice.tools.simulate.drawing;

import io.sluice.fabric.topology.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a topology's nodes are drawn: in tiers, or for a single tier on a grid or a ring. Where there are too many,
 * neighbours share a spot, so the drawing of any fabric has a few hundred spots at most.
 */
final class Layout {
    private static final int MOST_SINGLE_SWITCHES = 32;
    private static final int MOST_SINGLE_HOSTS = 160;
    private static final int MOST_BUNDLES = 16;
    private static final int MOST_ROWS = 6;
    private static final int MOST_ON_GRID_SIDE = 8;

    private static final int MARGIN = 20;
    private static final int ROOM_FOR_ARCS = 70;
    private static final int TIER_PITCH = 130;
    private static final int HOST_PITCH = 70;
    private static final int GRID_PITCH = 84;
    private static final int RING_RADIUS = 170;

    /** The gap between two groups, in spots. */
    private static final double GAP = 0.5;

    private final Topology topology;
    private final int[] spotOf;
    private final List<Spot> spots = new ArrayList<>();
    private final Map<Integer, String> captions = new TreeMap<>();
    private boolean tiered;

    /** One node or several at one place. Its x and width are shares of the drawing's width, and y is in pixels. */
    record Spot(List<Integer> nodes, double x, int y, double width) {}

    Layout(Topology topology) {
        this.topology = topology;
        spotOf = new int[topology.nodes()];
        List<Integer> switches =
                IntStream.range(topology.hosts(), topology.nodes()).boxed().toList();
        List<List<Integer>> tiers =
                partition(switches, node -> topology.site(node).tier());
        if (tiers.size() > 1 || switches.size() <= 2) {
            placeTiers(merge(tiers, MOST_ROWS));
        } else if (groups(switches).size() > 1) {
            placeGrid(groups(switches));
        } else {
            placeRing(switches);
        }
    }

    List<Spot> spots() {
        return spots;
    }

    int spotOf(int node) {
        return spotOf[node];
    }

    /** The names of the rows, by their y. */
    Map<Integer, String> captions() {
        return captions;
    }

    int height() {
        return spots.stream().mapToInt(Spot::y).max().orElse(0) + MARGIN;
    }

    /** How far a line between two spots bends, so that it does not run through the spots between them. */
    int bend(int one, int other) {
        Spot from = spots.get(one);
        Spot to = spots.get(other);
        long between =
                spots.stream().filter(spot -> liesBetween(spot, from, to)).count();
        if (between == 0) {
            return 0;
        }
        return (int)
                (tiered ? 14 + (ROOM_FOR_ARCS - 14) * Math.abs(to.x() - from.x()) : Math.min(36, 20 + 3 * between));
    }

    private static boolean liesBetween(Spot spot, Spot from, Spot to) {
        boolean inRow = spot.y() == from.y() && spot.y() == to.y() && (spot.x() - from.x()) * (to.x() - spot.x()) > 0;
        boolean inColumn =
                spot.x() == from.x() && spot.x() == to.x() && (spot.y() - from.y()) * (to.y() - spot.y()) > 0;
        return inRow || inColumn;
    }

    private void placeTiers(List<List<Integer>> tiers) {
        tiered = true;
        Set<Integer> top = new HashSet<>(tiers.getLast());
        boolean arcs = top.size() > 2
                && topology.links().stream().anyMatch(link -> top.contains(link.one()) && top.contains(link.other()));
        int bottom = MARGIN + (arcs ? ROOM_FOR_ARCS : 0) + (tiers.size() - 1) * TIER_PITCH;
        for (int tier = 0; tier < tiers.size(); tier++) {
            placeRow(tiers.get(tier), bottom - tier * TIER_PITCH);
            captions.put(bottom - tier * TIER_PITCH, caption(tiers.get(tier)));
        }
        captions.put(bottom + HOST_PITCH, Topology.HOST);
        placeHosts(MOST_SINGLE_HOSTS, leaf -> new Spot(List.of(), leaf.x(), bottom + HOST_PITCH, 0.9 * leaf.width()));
    }

    private void placeRow(List<Integer> switches, int y) {
        List<List<Integer>> groups = merge(groups(switches), MOST_BUNDLES);
        // A row without groups is joined to everything below it, so it gets fewer spots.
        int mostBundles = groups.size() == 1 ? MOST_BUNDLES / 2 : MOST_BUNDLES / groups.size();
        int mostEach = switches.size() <= MOST_SINGLE_SWITCHES ? switches.size() : mostBundles;
        List<List<List<Integer>>> bundles =
                groups.stream().map(group -> split(group, mostEach)).toList();
        double gap = bundles.stream().anyMatch(group -> group.size() > 1) ? GAP : 0;
        double slots = bundles.stream().mapToDouble(group -> group.size() + gap).sum();
        double at = gap / 2;
        for (List<List<Integer>> group : bundles) {
            for (List<Integer> bundle : group) {
                add(new Spot(bundle, (at + 0.5) / slots, y, 1 / slots));
                at++;
            }
            at += gap;
        }
    }

    private void placeGrid(List<List<Integer>> groups) {
        List<List<List<Integer>>> rows = split(groups, MOST_ON_GRID_SIDE);
        int columns = Math.min(
                MOST_ON_GRID_SIDE, groups.stream().mapToInt(List::size).max().orElseThrow());
        double pitch = Math.min(0.2, 1.0 / (columns + 0.5));
        for (int row = 0; row < rows.size(); row++) {
            List<List<List<Integer>>> pieces =
                    rows.get(row).stream().map(group -> split(group, columns)).toList();
            for (int column = 0; column < columns; column++) {
                List<Integer> block = new ArrayList<>();
                for (List<List<Integer>> piece : pieces) {
                    block.addAll(column < piece.size() ? piece.get(column) : List.of());
                }
                add(new Spot(
                        block,
                        0.5 + (column - (columns - 1) / 2.0) * pitch,
                        2 * MARGIN + row * GRID_PITCH,
                        0.7 * pitch));
            }
        }
        placeHosts(1, leaf -> new Spot(List.of(), leaf.x() - 0.35 * pitch, leaf.y() + GRID_PITCH * 2 / 5, pitch / 4));
    }

    private void placeRing(List<Integer> switches) {
        List<List<Integer>> bundles =
                split(switches, switches.size() <= MOST_SINGLE_SWITCHES ? switches.size() : MOST_BUNDLES);
        double outward = 1.25;
        int centre = MARGIN + (int) (outward * RING_RADIUS);
        for (int i = 0; i < bundles.size(); i++) {
            double angle = 2 * Math.PI * i / bundles.size();
            int y = centre - (int) Math.round(RING_RADIUS * StrictMath.cos(angle));
            add(new Spot(bundles.get(i), 0.5 + 0.3 * StrictMath.sin(angle), y, Math.min(0.2, 1.5 / bundles.size())));
        }
        placeHosts(
                1,
                leaf -> new Spot(
                        List.of(),
                        0.5 + 1.35 * (leaf.x() - 0.5),
                        centre + (int) (outward * (leaf.y() - centre)),
                        0.08));
    }

    /** Gives the hosts of each spot the room that a function finds for them: one by one, unless there are too many. */
    private void placeHosts(int mostSingle, Function<Spot, Spot> roomBeside) {
        int[] leafOf = new int[topology.hosts()];
        for (Topology.Link link : topology.links()) {
            int host = Math.min(link.one(), link.other());
            if (topology.isHost(host)) {
                leafOf[host] = spotOf[link.peerOf(host)];
            }
        }
        for (List<Integer> hosts :
                partition(IntStream.range(0, leafOf.length).boxed().toList(), host -> leafOf[host])) {
            Spot room = roomBeside.apply(spots.get(leafOf[hosts.getFirst()]));
            int most = leafOf.length <= mostSingle
                    ? hosts.size()
                    : Math.max(1, Math.min(mostSingle, MOST_BUNDLES) / spotsOfSwitches());
            List<List<Integer>> bundles = split(hosts, most);
            double width = room.width() / bundles.size();
            for (int i = 0; i < bundles.size(); i++) {
                add(new Spot(bundles.get(i), room.x() + (i - (bundles.size() - 1) / 2.0) * width, room.y(), width));
            }
        }
    }

    private int spotsOfSwitches() {
        return (int) spots.stream()
                .filter(spot -> !topology.isHost(spot.nodes().getFirst()))
                .count();
    }

    private void add(Spot spot) {
        if (!spot.nodes().isEmpty()) {
            spot.nodes().forEach(node -> spotOf[node] = spots.size());
            spots.add(spot);
        }
    }

    /** What a row's names have in common, such as {@code spine}. */
    private String caption(List<Integer> switches) {
        List<String> stems = switches.stream()
                .map(node -> stem(topology.name(node)))
                .distinct()
                .toList();
        return stems.size() == 1 && !stems.getFirst().isEmpty() ? stems.getFirst() : "switch";
    }

    /** A name without the number at its end. */
    static String stem(String name) {
        return name.replaceFirst("[0-9]+$", "");
    }

    private List<List<Integer>> groups(List<Integer> switches) {
        return partition(switches, node -> topology.site(node).group());
    }

    private static List<List<Integer>> partition(List<Integer> nodes, Function<Integer, Integer> key) {
        return List.copyOf(nodes.stream()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .values());
    }

    /** Cuts a list into runs of nearly equal length, at most so many. */
    private static <T> List<List<T>> split(List<T> items, int most) {
        int length = Math.ceilDiv(items.size(), most);
        long runs = Math.ceilDiv(items.size(), length);
        return IntStream.range(0, (int) runs)
                .mapToObj(run -> items.subList(
                        (int) (run * (long) items.size() / runs), (int) ((run + 1L) * items.size() / runs)))
                .toList();
    }

    /** Joins neighbouring lists until there are at most so many. */
    private static List<List<Integer>> merge(List<List<Integer>> lists, int most) {
        return split(lists, most).stream()
                .map(run -> run.stream().flatMap(List::stream).toList())
                .toList();
    }
}
