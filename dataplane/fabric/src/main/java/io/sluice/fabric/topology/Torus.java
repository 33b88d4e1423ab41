package io.sluice.fabric.topology;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Switches on a grid that wraps round, numbered with the first dimension running fastest. One dimension makes a ring.
 *
 * @param dimensions each at least 2; the two switches of a dimension of 2 are neighbours once
 * @param parallel the links between two neighbours
 */
public record Torus(List<Integer> dimensions, int hostsPerSwitch, int parallel) implements Shape {
    public Torus {
        dimensions = List.copyOf(dimensions);
    }

    @Override
    public Size size() {
        // In floating point, which saturates where a long would wrap.
        double switches = 1;
        double linksEach = hostsPerSwitch;
        for (int length : dimensions) {
            switches *= length;
            linksEach += length == 2 ? parallel / 2.0 : parallel;
        }
        return Size.of(
                (long) (switches * hostsPerSwitch), (long) switches, (long) (switches * linksEach), (long) switches, 1);
    }

    @Override
    public Topology build(Hardware hardware) {
        Draft draft = new Draft(size(), hardware);
        int switches = (int) size().switches();
        int first = draft.addRow("switch", switches, 0, dimensions.size() == 1 ? 0 : dimensions.getFirst());
        draft.attachAll(first, hostsPerSwitch);
        int stride = 1;
        for (int length : dimensions) {
            for (int at = 0; at < switches; at++) {
                int position = at / stride % length;
                if (position + 1 < length || length > 2) {
                    int next = at + ((position + 1) % length - position) * stride;
                    draft.join(first + at, first + next, hardware.fabric(), parallel);
                }
            }
            stride *= length;
        }
        String grid = dimensions.stream().map(String::valueOf).collect(Collectors.joining("x"));
        return draft.finish(
                (dimensions.size() == 1 ? "ring" : "torus") + " of " + grid + " switches with " + size().hosts()
                        + " hosts",
                1);
    }
}
