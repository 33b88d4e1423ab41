package io.sluice.tools.config.topology;

import io.sluice.fabric.network.Networks;
import io.sluice.fabric.topology.Hardware;
import io.sluice.fabric.topology.Shape;
import io.sluice.fabric.topology.Size;
import io.sluice.fabric.topology.Topology;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Quantity;

/** Refuses fabrics that cannot be built, before much is spent on them. */
final class Limit {
    private Limit() {}

    static Topology build(Shape shape, Hardware hardware, Place place) {
        requireMemory(shape.size(), place);
        try {
            return shape.build(hardware);
        } catch (IllegalArgumentException e) {
            throw place.error(String.valueOf(e.getMessage()));
        }
    }

    static void requireMemory(Size size, Place place) {
        long neededBytes = Networks.estimateBytes(size, false);
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (neededBytes > heapBytes) {
            throw place.error(
                    "a fabric of " + size.hosts() + " hosts and " + size.switches() + " switches needs at least "
                            + Quantity.SIZE.rounded(neededBytes) + " before any traffic, and the heap has "
                            + Quantity.SIZE.rounded(heapBytes) + "; shrink it, or raise -Xmx in SLUICE_JAVA_OPTS");
        }
    }

    /** All that {@link Networks#build} would refuse. */
    static void check(Topology topology, Place place) {
        requireMemory(Size.of(topology), place);
        try {
            Networks.check(topology);
        } catch (IllegalArgumentException e) {
            throw place.error(String.valueOf(e.getMessage()));
        }
    }
}
