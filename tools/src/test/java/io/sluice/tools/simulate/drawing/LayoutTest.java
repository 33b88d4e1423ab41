package io.sluice.tools.simulate.drawing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.time.Picos;
import io.sluice.fabric.topology.DragonflyPlus;
import io.sluice.fabric.topology.Dumbbell;
import io.sluice.fabric.topology.FatTree;
import io.sluice.fabric.topology.Hardware;
import io.sluice.fabric.topology.LeafSpine;
import io.sluice.fabric.topology.MultiRail;
import io.sluice.fabric.topology.OneSwitch;
import io.sluice.fabric.topology.Shape;
import io.sluice.fabric.topology.ThreeTier;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.topology.Torus;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
    static final Hardware HARDWARE = Hardware.of(100_000_000_000L, Picos.MICROSECOND);

    static Stream<Shape> shapes() {
        return Stream.of(
                new OneSwitch(2),
                new OneSwitch(1_000),
                new Dumbbell(30, 1, 2),
                new LeafSpine(70, 3, 40, 1),
                FatTree.of(4),
                FatTree.of(64),
                MultiRail.SUPERPOD,
                new ThreeTier(2, 3, 2, true),
                new Torus(List.of(32), 2, 1),
                new Torus(List.of(500), 1, 1),
                new Torus(List.of(4, 3, 2), 1, 1),
                new Torus(List.of(30, 30), 2, 1),
                new DragonflyPlus(33, 4, 2, 8, 4));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void everyNodeIsInOneOfAFewSpotsThatDoNotOverlap(Shape shape) {
        Topology topology = shape.build(HARDWARE);
        Layout layout = new Layout(topology);
        List<Layout.Spot> spots = layout.spots();

        assertThat(spots.size()).isLessThan(250);
        assertThat(spots.stream()
                        .flatMap(spot -> spot.nodes().stream())
                        .sorted()
                        .toList())
                .isEqualTo(IntStream.range(0, topology.nodes()).boxed().toList());
        for (Layout.Spot spot : spots) {
            assertThat(spots.get(layout.spotOf(spot.nodes().getLast()))).isSameAs(spot);
            assertThat(spot.x()).isBetween(spot.width() / 2 - 1e-9, 1 - spot.width() / 2 + 1e-9);
            assertThat(spot.y()).isBetween(10, layout.height() - 10);
            assertThat(spots.stream().filter(other -> overlap(spot, other)).count())
                    .isOne();
        }
    }

    @Test
    void aFatTreeKeepsItsPodsTogether() {
        Topology topology = FatTree.of(4).build(HARDWARE);
        Layout layout = new Layout(topology);
        assertThat(layout.captions().values()).containsExactly("core", "agg", "leaf", "host");
        for (Topology.Link link : topology.links()) {
            if (!topology.name(link.other()).startsWith("core")) {
                assertThat(pod(layout, link.one())).isEqualTo(pod(layout, link.other()));
            }
        }
    }

    @Test
    void onlyTheLinkThatWrapsRoundATorusBends() {
        Topology topology = new Torus(List.of(4, 4), 1, 1).build(HARDWARE);
        Layout layout = new Layout(topology);
        int first = topology.hosts();
        assertThat(layout.bend(layout.spotOf(first), layout.spotOf(first + 1))).isZero();
        assertThat(layout.bend(layout.spotOf(first), layout.spotOf(first + 3))).isPositive();
        assertThat(layout.bend(layout.spotOf(first), layout.spotOf(first + 12))).isPositive();
    }

    private static int pod(Layout layout, int node) {
        return (int) (4 * layout.spots().get(layout.spotOf(node)).x());
    }

    /** A box is 20 pixels high, and fills 88% of its width at most. */
    private static boolean overlap(Layout.Spot one, Layout.Spot other) {
        return Math.abs(one.y() - other.y()) < 20
                && Math.abs(one.x() - other.x()) < 0.44 * (one.width() + other.width());
    }
}
