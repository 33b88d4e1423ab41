package io.sluice.tools.config.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.congestion.time.Picos;
import io.sluice.fabric.topology.Cable;
import io.sluice.fabric.topology.FatTree;
import io.sluice.fabric.topology.Hardware;
import io.sluice.fabric.topology.IdlePaths;
import io.sluice.fabric.topology.LeafSpine;
import io.sluice.fabric.topology.Topology;
import io.sluice.testkit.Needs;
import io.sluice.tools.config.tree.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyFileTest {
    private static final long GBPS = 1_000_000_000;

    /** Its upper links are half as fast, and come in pairs. */
    private static final String HTSIM = """
            Nodes 24
            Tiers 3
            Podsize 8
            Tier 0
            Downlink_speed_Gbps 200
            Radix_Down 4
            Radix_Up 2
            Oversubscribed 2
            Downlink_Latency_ns 100
            Switch_Latency_ns 50
            Tier 1
            Downlink_speed_Gbps 200
            Radix_Down 2
            Radix_Up 4
            Downlink_Latency_ns 200
            Queue_Up 1000
            Tier 2
            Downlink_speed_Gbps 100
            Radix_Down 6
            Downlink_Latency_ns 300
            Switch_Latency_ns 70
            Bundle 2
            """;

    private static final String HPCC = """
            5 2 4
            3 1
            0 1 100Gbps 0.001ms 0
            1 3 400Gbps 1000ns 0.01
            2 3 25Gbps 2us 0.000000
            3 4 25Gbps 2us 0
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"fat_tree_128.topo, 8", "fat_tree_1024.topo, 16"})
    void readsTheReferenceTrees(String name, int k) {
        assertThat(TopologyFile.read(Needs.shared("workloads/htsim/" + name)))
                .isEqualTo(FatTree.of(k).build(Hardware.of(100 * GBPS, Picos.MICROSECOND)));
    }

    @Test
    void readsHpccsSamples() {
        Topology star = TopologyFile.read(Needs.shared("workloads/hpcc/topology.txt"));
        assertThat(star.links()).hasSize(65);
        assertThat(IntStream.of(0, 1, 65, 66).map(star::hostOfFileNumber)).containsExactly(-1, 0, 64, -1);

        Topology tree = TopologyFile.read(Needs.shared("workloads/hpcc/fat.txt"));
        assertThat(tree.hosts()).isEqualTo(320);
        assertThat(tree.switches().stream().collect(Collectors.groupingBy(Topology.Site::tier, Collectors.counting())))
                .isEqualTo(Map.of(0, 20L, 1, 20L, 2, 16L));
        assertThat(tree.switches().stream().map(Topology.Site::group).distinct())
                .containsExactly(0, 1, 2, 3, 4, -1);
        assertThat(new IdlePaths(tree).diameter().delayPs()).isEqualTo(6 * Picos.MICROSECOND);
    }

    @Test
    void readsBundlesRatiosAndLatencies() throws IOException {
        Hardware hardware = new Hardware(
                new Cable(200 * GBPS, 100_000, 0),
                new Cable(200 * GBPS, 200_000, 0),
                new Cable(100 * GBPS, 300_000, 0),
                List.of(50_000L, 0L, 70_000L));
        assertThat(read(HTSIM)).isEqualTo(new FatTree(3, 2, 4, 2, 2, 1, 2).build(hardware));
        String twoTiers = HTSIM.replace("Tiers 3", "Tiers 2").replace("Nodes 24", "Nodes 8");
        assertThat(read(twoTiers.substring(0, twoTiers.indexOf("Radix_Up 4")) + "Downlink_Latency_ns 200"))
                .isEqualTo(new LeafSpine(2, 4, 2, 1).build(hardware));
    }

    @Test
    void keepsHpccsNumbersAndItsLossPerPacket() throws IOException {
        Topology topology = read(HPCC);
        assertThat(IntStream.range(-1, 6).map(topology::hostOfFileNumber)).containsExactly(-1, 0, -1, 1, -1, 2, -1);
        Topology.Link middle = topology.links().get(1);
        assertThat(List.of(topology.name(middle.one()), topology.name(middle.other())))
                .containsExactly("switch1", "switch3");
        assertThat(Math.pow(1 - middle.bitErrorRate(), 1048 * 8)).isBetween(0.98999, 0.99001);
        assertThat(topology.links().getFirst())
                .isEqualTo(new Topology.Link(0, 3, 100 * GBPS, Picos.MICROSECOND, 0, false));
    }

    @Test
    void ordinaryVariationsReadTheSame() throws IOException {
        for (String text : List.of(HTSIM, HPCC)) {
            for (String varied : List.of(
                    "\ufeff" + text.replace("\n", "\r\n"),
                    text.toLowerCase(Locale.ROOT).strip(),
                    text.toUpperCase(Locale.ROOT),
                    "\n# a comment\n" + text.replace(" ", " \t").replace("\n", " # why\n\n  "))) {
                assertThat(read(varied)).isEqualTo(read(text));
            }
        }
        assertThat(read(HPCC + "0 9 1Gbps 1us 0\n\nFirst line: total node #, switch node #"))
                .isEqualTo(read(HPCC));
        assertThat(read(HPCC.replace('\n', ' '))).isEqualTo(read(HPCC));
        assertThat(read(HTSIM.replace("Podsize 8", "Podsize 8 hosts"))).isEqualTo(read(HTSIM));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Nodes 24         | Nodes 25      | :3: Podsize: 25 nodes do not make whole pods of 8
            Nodes 24         | Nodes         | :1: Nodes: has no value
            Nodes 24         | Nodes many    | :1: Nodes: 'many' is not a whole number
            Tiers 3          | Tiers 4       | :2: Tiers: '4' is out of range
            Tiers 3          | ""            | : the head of the file has no Tiers
            Radix_Down 4     | Radix_Down 3  | :6: Radix_Down: a pod of 8 does not fill whole switches of 3
            Radix_Down 4     | Radix_Dwon 4  | :6: 'Radix_Dwon' is no key of htsim's topology format here; did you mean 'Radix_Down'?
            Oversubscribed 2 | ""            | :7: Radix_Up: is 2, but the speeds, Oversubscribed 1 and tier 1's Radix_Down 2 and Bundle 1 call for 4
            Bundle 2         | Bundle 1      | :14: Radix_Up: is 4, but
            Bundle 2         | Bundle 3      | :14: Radix_Up: 4 ports do not make whole bundles of 3
            Queue_Up 1000    | Radix_Up 4    | :16: Radix_Up is given twice
            Radix_Down 6     | ""            | :17: tier 2 has no Radix_Down
            5 2 4            | 5 2 5         | :6: the file ends here; expected link 5 of 5
            5 2 4            | 5 2 3         | : host2 has no link
            3 1              | 3 3           | :2: node 3 is listed twice
            2 3 25Gbps       | 2 5 25Gbps    | :5: node: '5' is out of range
            2 3 25Gbps       | 0 3 25Gbps    | :5: host0 has a second link
            2 3 25Gbps       | 2 3 25        | :5: rate: '25' has no unit
            2 3 25Gbps       | 2 4 25Gbps    | :5: host1 is joined to host2
            """)
    void namesTheLineThatIsWrong(String right, String wrong, String message) {
        String text = (HTSIM.contains(right) ? HTSIM : HPCC).replace(right, wrong);
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("net.txt" + message);
    }

    @Test
    void refusesAnEmptyFile() {
        assertThatThrownBy(() -> read("\n# nothing\n")).hasMessageContaining("net.txt: is empty");
    }

    private Topology read(String text) throws IOException {
        return TopologyFile.read(Files.writeString(folder.resolve("net.txt"), text));
    }
}
