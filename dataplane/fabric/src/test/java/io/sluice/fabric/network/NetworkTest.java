package io.sluice.fabric.network;

import static io.sluice.fabric.topology.Examples.HARDWARE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.fabric.topology.Examples;
import io.sluice.fabric.topology.Shape;
import io.sluice.fabric.topology.Topology;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NetworkTest {
    private static final String SHAPES = "io.sluice.fabric.topology.Examples#shapes";

    @ParameterizedTest
    @MethodSource(SHAPES)
    void everyHostReachesEveryOtherByAShortestPath(Shape shape) {
        Topology topology = shape.build(HARDWARE);
        Probes probes = new Probes(topology);
        for (int to = 0; to < topology.hosts(); to++) {
            int[] hops = Examples.hopsTo(
                    topology, to, link -> !topology.links().get(link).blocked());
            for (int from = 0; from < topology.hosts(); from++) {
                if (from != to) {
                    List<Probes.Hop> path = probes.send(from, to, from);
                    assertThat(path).hasSize(hops[from]);
                    assertThat(path.getLast().to()).isEqualTo(to);
                    assertThat(probes.network.reaches(from, to)).isTrue();
                }
            }
        }
        probes.stop();
    }
}
