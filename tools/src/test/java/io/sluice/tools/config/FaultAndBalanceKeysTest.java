package io.sluice.tools.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.engine.config.Balancing;
import io.sluice.engine.config.FaultRule;
import io.sluice.engine.config.FaultRule.Action;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.Span;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.ConfigException;
import io.sluice.tools.config.tree.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultAndBalanceKeysTest {
    @SuppressWarnings("InlineFormatString") // Too long to read in the call.
    private static final String ROUTER = """
            router:
              interfaces: [{port: a, addresses: 10.0.0.1/24}, {port: b, addresses: 10.0.1.1/24}]
              balance: %s
              routes:
                - {to: default, via: [10.0.0.2, 10.0.1.2]}
                - {to: 10.9.0.0/16, via: [10.0.0.3, 10.0.1.3], balance: flowlet}
            """;

    @TempDir
    Path folder;

    @Test
    void flagsFollowTheFilesRulesAndCanBeChangedAlike() throws IOException {
        var file = Files.writeString(folder.resolve("a.yaml"), """
                faults:
                  - {action: Reorder, ports: [a, b], qp: 0x11, psn: 5-, transmission: 1-2, responses: true, distance: 3}
                  - mark, every=10
                """);
        var config = SwitchFile.read(
                        file,
                        List.of("a", "b"),
                        List.of("drop,2%", "delay,filter=!arp and udp.port in {1, 2},flow=0,nth=3,delay=1.5us"),
                        List.of(Assignment.parse("faults.2.port=b", Place.of("--set"))),
                        "host")
                .config();
        assertThat(config.faults())
                .containsExactly(
                        FaultRule.of(Action.REORDER)
                                .withPorts(List.of("a", "b"))
                                .withQp(17)
                                .withPsn(new Span(5, Span.OPEN))
                                .withTransmission(new Span(1, 2))
                                .withResponses(true)
                                .withDistance(3),
                        FaultRule.of(Action.MARK).withEvery(10),
                        FaultRule.of(Action.DROP).withProbability(0.02).withPorts(List.of("b")),
                        FaultRule.of(Action.DELAY)
                                .withFilter("!arp and udp.port in {1, 2}")
                                .withFlow(Span.of(0))
                                .withNth(Span.of(3))
                                .withDelayPs(1_500_000));
        assertThat(config.faults())
                .allSatisfy(rule -> assertThat(flag(rule.text())).isEqualTo(rule));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lose | is not a choice
            2% | start with the action
            drop,2 | or write 2%
            drop,port=c | no port is named 'c'
            drop,psn=7-5 | runs backwards
            drop,nth=0 | out of range
            drop,psn=1,psn=2 | given twice
            drop,delay=1ms | is for the actions delay and reorder
            delay,distance=2 | is for the action reorder
            drop,filter=infiniband.bth.pns == 1 | no field is named
            drop,filter=udp contains "x" | contains' needs more than
            drop,filter=udp.payload[0] == 1 | payload' needs more than
            drop,filter=frame.number == 5 | number' needs more than
            drop,filter=infiniband.invariant.crc.status == 0 | needs more than
            drop,filter=vxlan | vxlan' needs more than
            """)
    void aWrongRuleIsRefusedWithItsPlace(String rule, String problem) {
        assertThatThrownBy(() -> flag(rule))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("--fault " + rule)
                .hasMessageContaining(problem);
    }

    @Test
    void aRoutesBalanceReplacesTheRouters() throws IOException {
        var routes = balanced(
                "{method: adaptive, only: rdma, gap: 50us, flowlets: 9, pins: {source: 10.0.5.5, qp: 7, via: 10.0.1.2}}");
        var pin = new Balancing.Pin(IpPrefix.parse("10.0.5.5/32"), null, 7, null, IpAddress.parse("10.0.1.2"));
        assertThat(routes)
                .map(RouterConfig.Route::balancing)
                .containsExactly(
                        new Balancing(Balancing.Method.ADAPTIVE, Balancing.Traffic.RDMA, 50_000_000, 9, List.of(pin)),
                        Balancing.of(Balancing.Method.FLOWLET));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {method: spray, gap: 1ms} | is for the methods flowlet and adaptive
            {method: adaptive, flowlets: 8} | is for the method flowlet
            {only: uet} | needs a 'method'
            {pins: {via: 10.0.0.3}} | 10.0.0.3 is no next hop
            {pins: {source: "fd00::1", via: 10.0.0.2}} | another family
            """)
    void aWrongBalanceIsRefusedWithItsLine(String balance, String problem) {
        assertThatThrownBy(() -> balanced(balance))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("a.yaml:3", problem);
    }

    private List<RouterConfig.Route> balanced(String balance) throws IOException {
        var file = Files.writeString(folder.resolve("a.yaml"), ROUTER.formatted(balance));
        return SwitchFile.read(file, List.of("a", "b"), List.of(), "host")
                .config()
                .router()
                .routes();
    }

    private static FaultRule flag(String rule) {
        return SwitchFile.read(null, List.of("a", "b"), List.of(rule), List.of(), "host")
                .config()
                .faults()
                .getFirst();
    }
}
