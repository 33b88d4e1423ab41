package io.sluice.tools.simulate.drawing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.fabric.run.Results.PortResult;
import io.sluice.fabric.topology.FatTree;
import io.sluice.fabric.topology.Topology;
import io.sluice.tools.html.Page;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FabricDiagramTest {
    @Test
    void aHugeFabricIsASmallPageThatStillNamesItsOneBusyPort() {
        Topology topology = FatTree.of(64).build(LayoutTest.HARDWARE);
        List<PortResult> ports = new ArrayList<>();
        for (int index = 0; index < topology.links().size(); index++) {
            Topology.Link link = topology.links().get(index);
            ports.add(
                    new PortResult(index, link.one(), link.other(), 0, index == 54_321 ? 0.875 : 0, 0, 0, 0, 0, 0, 0));
            ports.add(new PortResult(index, link.other(), link.one(), 0, 0, 0, 0, 0, 0, 0, 0));
        }
        String html = new Page("", "")
                .charts(List.of(FabricDiagram.of(topology, ports)))
                .html();

        assertThat(topology.hosts()).isEqualTo(65_536);
        assertThat(html.length()).isLessThan(100_000);
        assertThat(html).contains("\"Busiest: host54321 > leaf1697\"],\"values\":[0.875,");
    }
}
