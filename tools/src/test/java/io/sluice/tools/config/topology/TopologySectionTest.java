package io.sluice.tools.config.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.fabric.topology.Cable;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.topology.Wiring;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.config.tree.YamlReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopologySectionTest {
    private static final long GBPS = 1_000_000_000;
    private static final Place PLACE = Place.of("here");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                 | 8    | 1   | 8
            {hosts: 512, rate: 1.6Tbps}                                        | 512  | 1   | 512
            {kind: dumbbell, hosts: 5, left: 4, fabric_cable: {length: 80km}}  | 5    | 2   | 6
            leaf-spine                                                         | 16   | 8   | 32
            {kind: leaf_spine, hosts_per_leaf: 6, oversubscription: '3:2'}     | 24   | 8   | 40
            {kind: leaf_spine, spines: 3, oversubscription: 1.7}               | 16   | 7   | 28
            {kind: fat_tree, hosts: 1024}                                      | 1024 | 320 | 3072
            {kind: fat_tree, k: 8, oversubscription: 4, core_oversubscription: 2} | 128 | 42 | 176
            {kind: fat_tree, k: 4, pods: 2, switch_latency: [1us, 300ns]}      | 8    | 12  | 24
            {kind: multi_rail, servers: 6, rails: 2, servers_per_leaf: 4}      | 12   | 8   | 28
            superpod                                                           | 160  | 13  | 320
            {kind: three_tier, blocking: no, bit_error_rate: 1e-12}            | 16   | 10  | 35
            {kind: torus, dimensions: 5, hosts_per_switch: 2}                  | 10   | 5   | 15
            dragonfly_plus                                                     | 20   | 20  | 50
            {switches: [a, B], links: [host0..2-a, b host3, a-b, {link: a-b, rate: 10G, blocked: yes}]} | 4 | 2 | 6
            {kind: torus, overrides: {link: switch0, length: 30m}}             | 16   | 16  | 48
            """)
    void readsEachKindAndItsEcho(String yaml, int hosts, int switches, int links) throws IOException {
        Topology topology = read(yaml);
        assertThat(List.of(
                        topology.hosts(),
                        topology.switches().size(),
                        topology.links().size()))
                .containsExactly(hosts, switches, links);
        Map<String, Object> resolved = TopologySection.resolved(fields(yaml));
        String echo = new ObjectMapper().writeValueAsString(resolved);
        assertThat(read(echo)).isEqualTo(topology);
        assertThat(TopologySection.resolved(fields(echo))).isEqualTo(resolved);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "oversubscription: 2.5",
                "oversubscription: 2.5, spines: 7",
                "oversubscription: '5:2', parallel: 3"
            })
    void anyOversubscriptionIsMet(String keys) throws IOException {
        Topology topology = read("{kind: leaf_spine, leaves: 1, hosts_per_leaf: 8, " + keys + "}");
        long upBps = topology.links().stream()
                .skip(8)
                .mapToLong(Topology.Link::rateBps)
                .sum();
        assertThat(upBps).isBetween(320 * GBPS - 10, 320 * GBPS + 10);
    }

    @Test
    void innerSettingsComeBeforeOuterOnes() throws IOException {
        Topology topology = read("""
                kind: fat_tree
                rate: 25Gbps
                delay: 2us
                parallel: 2
                fabric_cable: {rate: 400Gbps}
                core_cable: {length: 1.5km}
                switch_latency: [100ns, 200ns]
                overrides:
                  - {link: HOST3, bit_error_rate: 1e-9}
                  - {link: agg0 - leaf1/1, rate: 40Gbps}
                """);
        TopologyNames names = new TopologyNames(topology);
        Function<String, Cable> cable = name -> {
            Topology.Link link = topology.links().get(names.link(name, PLACE));
            return new Cable(link.rateBps(), link.delayPs(), link.bitErrorRate());
        };
        assertThat(cable.apply("host2")).isEqualTo(new Cable(25 * GBPS, 2_000_000, 0));
        assertThat(cable.apply("host3-leaf1")).isEqualTo(new Cable(25 * GBPS, 2_000_000, 1e-9));
        assertThat(cable.apply("leaf1-agg0/0")).isEqualTo(new Cable(400 * GBPS, 2_000_000, 0));
        assertThat(cable.apply("leaf1-agg0/1")).isEqualTo(new Cable(40 * GBPS, 2_000_000, 0));
        assertThat(cable.apply("agg0-core0")).isEqualTo(new Cable(400 * GBPS, 7_500_000, 0));
        assertThat(Stream.of("leaf0", "agg0", "core0").map(name -> topology.latencyPs(names.node(name, PLACE))))
                .containsExactly(100_000L, 200_000L, 200_000L);
        Wiring wiring = new Wiring(topology);
        assertThat(IntStream.range(0, topology.links().size()))
                .allMatch(link -> names.link(wiring.name(link), PLACE) == link);
        assertThatThrownBy(() -> names.link("leaf1-agg0", PLACE))
                .hasMessageContaining("2 links; name one, such as leaf1-agg0/1");
    }

    @Test
    void findsAFileBesideTheScenario() throws IOException {
        Files.writeString(folder.resolve("net.txt"), "3 1 2\n0\n0 1 10Gbps 1us 0\n0 2 10Gbps 1us 0\n");
        String yaml = "{file: net.txt, bit_error_rate: 1e-9, overrides: {link: host1, rate: 1Gbps}}";
        assertThat(read(yaml).links())
                .containsExactly(
                        new Topology.Link(2, 0, 10 * GBPS, 1_000_000, 1e-9, false),
                        new Topology.Link(2, 1, GBPS, 1_000_000, 1e-9, false));
        assertThat(read(new ObjectMapper().writeValueAsString(TopologySection.resolved(fields(yaml)))))
                .isEqualTo(read(yaml));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fattree                                                  | did you mean 'fat_tree'
            {kind: torus, spines: 2}                                 | spines: does not go with the kind torus, which takes kind, hosts_per_leaf
            {kind: fat_tree, file: x.topo}                           | kind: does not go with a topology file
            {file: missing.topo}                                     | missing.topo: no such file
            {hosts: 513}                                             | switch0 needs more than 512 ports
            {kind: fat_tree, k: 5}                                   | k: must be even
            {kind: fat_tree, hosts: 1000}                            | 686 and 1024 hosts
            {kind: fat_tree, hosts: 128, k: 4}                       | the other keys give 16 hosts
            {kind: fat_tree, k: 512}                                 | a fabric of 33554432 hosts and 327680 switches needs at least
            {kind: torus, dimensions: [99, 99, 99, 99, 99, 99, 99, 99]} | before any traffic
            {kind: torus, dimensions: []}                            | needs 1 to 8 lengths
            {kind: torus, dimensions: [124, 2]}                      | packets expire after 63
            {kind: dumbbell, left: 8}                                | leaves none of the 8 hosts
            {kind: dragonfly_plus, groups: 6}                        | there can be 2 to 5 groups
            {kind: leaf_spine, leaves: 1, hosts_per_leaf: 1}         | at least two hosts
            {kind: leaf_spine, spines: 2, oversubscription: 3, fabric_cable: {rate: 100G}} | 2 uplinks of 100Gbps give 2
            {kind: leaf_spine, spines: 1, oversubscription: 0.1}     | would need 4Tbps each
            {rate: 2Tbps}                                            | out of range
            {delay: 0}                                               | out of range
            {delay: 1us, length: 3m}                                 | keep one
            {length: 3}                                              | not a length
            {kind: leaf_spine, overrides: leaf0-spine0}              | changes nothing
            {kind: leaf_spine, overrides: {link: leaf0-spine4, rate: 1G}} | there are spine0 to spine3
            {kind: leaf_spine, overrides: {link: laef2, rate: 1G}}   | did you mean 'leaf2'
            {kind: leaf_spine, overrides: {link: leaf0-leaf1, rate: 1G}} | leaf0 has no link to leaf1
            {kind: leaf_spine, overrides: {link: leaf0-spine0/1, rate: 1G}} | count from 0 to 0
            {overrides: {link: host8, rate: 1G}}                     | the hosts are host0 to host7
            graph                                                    | a graph needs 'switches' and 'links'
            {switches: [a, b], links: [host0-a, host1-b]}            | no path leads from a to b
            {switches: [a, b], links: [host0..1-a, host1-b]}         | host1 has a second link
            {switches: a, links: [host0-a, host2-a]}                 | host1 has no link
            {switches: a, links: [host0..1-a, a-a]}                  | a is joined to itself
            {switches: a, links: [host0-host1]}                      | does not join a switch
            {switches: a, links: [host3..1-a]}                       | must run upwards
            {switches: tor, links: [host0..1-tpr]}                   | did you mean 'tor'
            {switches: [a, A], links: [host0..1-a]}                  | given twice
            {switches: host1, links: [host0-host1]}                  | cannot name a switch
            """)
    void namesWhatIsWrong(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml)).isInstanceOf(ConfigException.class).hasMessageContaining(message);
    }

    private Topology read(String yaml) throws IOException {
        return TopologySection.read(fields(yaml));
    }

    private Fields fields(String yaml) throws IOException {
        return TopologySection.KEYS.read(YamlReader.read(Files.writeString(folder.resolve("scenario.yaml"), yaml)));
    }
}
