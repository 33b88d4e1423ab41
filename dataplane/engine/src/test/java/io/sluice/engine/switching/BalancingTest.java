package io.sluice.engine.switching;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.DropReason;
import io.sluice.engine.config.Balancing;
import io.sluice.engine.config.Balancing.Method;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Hosts 0 and 1 send to host 9, by way of the gateways on ports 2, 3 and 4. */
class BalancingTest {
    private static final long GAP = 100 * Picos.MICROSECOND;

    @Test
    void sprayingSharesOneFlowEvenlyAndSkipsALinkThatIsDown() {
        try (var rig = rig(Balancing.of(Method.SPRAY))) {
            send(rig, 300, to9(0));
            assertThat(shares(rig)).containsExactly(100, 100, 100);
            rig.engine.onLink(rig.nowPs, 3, false);
            send(rig, 300, to9(0));
            assertThat(shares(rig)).containsExactly(150, 0, 150);
            rig.engine.onLink(rig.nowPs, 2, false);
            rig.engine.onLink(rig.nowPs, 4, false);
            send(rig, 1, to9(0));
            assertThat(rig.count(0, DropReason.NO_ROUTE)).isOne();
        }
    }

    @Test
    void sprayingDoesNotFallIntoStepWithFlowsThatTakeTurns() {
        try (var rig = rig(Balancing.of(Method.SPRAY))) {
            for (int i = 0; i < 900; i++) {
                rig.receive(0, to9(0).qp(20 + i % 3));
            }
            rig.sent.removeIf(each -> each.packet().qp() != 20);
            assertThat(shares(rig)).allSatisfy(share -> assertThat(share).isBetween(70, 130));
        }
    }

    @Test
    void otherTrafficKeepsToEcmp() {
        try (var rig = rig(Balancing.of(Method.SPRAY).withOnly(Balancing.Traffic.UET))) {
            send(rig, 30, to9(0));
            assertThat(shares(rig)).containsExactlyInAnyOrder(30, 0, 0);
            send(rig, 30, to9(0).uet());
            assertThat(shares(rig)).containsExactly(10, 10, 10);
        }
    }

    @Test
    void aFlowletKeepsItsPathAndItsOrderAndTheNextMayMove() {
        try (var rig = rig(Balancing.of(Method.FLOWLET).withGapPs(GAP))) {
            var paths = new ArrayList<Integer>();
            for (int burst = 0; burst < 30; burst++) {
                for (int psn = 0; psn < 5; psn++) {
                    rig.after(psn == 0 ? GAP : GAP - 1);
                    rig.receive(0, to9(0).psn(psn));
                }
                paths.add(rig.sent.getFirst().port());
                assertThat(rig.take(paths.getLast())).map(Packet::psn).containsExactly(0, 1, 2, 3, 4);
            }
            assertThat(Stream.of(2, 3, 4).map(port -> Collections.frequency(paths, port)))
                    .containsOnly(10);
        }
    }

    @Test
    void aFlowletLeavesALinkThatFailsAndFlowsShareAFullTable() {
        try (var rig = rig(Balancing.of(Method.FLOWLET).withFlowlets(1))) {
            send(rig, 5, to9(0));
            rig.engine.onLink(rig.nowPs, rig.sent.getFirst().port(), false);
            rig.sent.clear();
            send(rig, 5, to9(0));
            rig.receive(1, to9(1));
            assertThat(shares(rig)).containsExactlyInAnyOrder(6, 0, 0);
        }
    }

    @Test
    void adaptiveRoutingSharesIdlePathsAndAvoidsADeepQueue() {
        try (var rig = rig(Balancing.of(Method.ADAPTIVE))) {
            send(rig, 30, to9(0));
            assertThat(shares(rig)).containsExactly(10, 10, 10);
        }
        try (var rig =
                new Rig(Rig.with(config(Balancing.of(Method.ADAPTIVE)), 3, port -> port.withRateBps(Rig.GBPS)))) {
            send(rig, 20, Packet.write(0, 3).via(rig.config.mac()));
            rig.sent.clear();
            send(rig, 60, to9(0));
            rig.after(Picos.MILLISECOND);
            assertThat(shares(rig).get(1)).isEqualTo(19);
        }
    }

    @Test
    void adaptiveRoutingAvoidsAPausedQueueEvenIfItIsEmptyButOnlyInThatPriority() {
        try (var rig = rig(Balancing.of(Method.ADAPTIVE))) {
            rig.receive(2, Packet.pfc(3, 0xFFFF));
            send(rig, 60, to9(0));
            assertThat(rig.count(2, PortCounter.QUEUED_PACKETS) + shares(rig).getFirst())
                    .isZero();
            send(rig, 60, to9(0).tos(0, 2));
            assertThat(shares(rig)).containsExactly(20, 20, 20);
        }
    }

    @Test
    void adaptiveRoutingAvoidsAQueueThatLacksCreditThoughOthersAreDeeper() {
        var config = config(Balancing.of(Method.ADAPTIVE));
        config = config.withPorts(
                config.ports().stream().map(port -> port.withRateBps(Rig.GBPS)).toList());
        try (var rig = new Rig(Rig.with(config, 2, port -> port.withFlowControl(PortConfig.FlowControl.CREDITS)))) {
            send(rig, 41, to9(0));
            assertThat(Stream.of(2, 3, 4).map(port -> rig.count(port, PortCounter.QUEUED_PACKETS)))
                    .containsExactly(1L, 19L, 19L);
        }
    }

    @Test
    void adaptiveRoutingFindsTheQueuesOfGatewaysInAVlan() {
        var config = config(Balancing.of(Method.ADAPTIVE));
        var vlan = new RouterConfig.Interface(null, 0, List.of(IpPrefix.parse("10.0.0.1/21")));
        var neighbours = config.router().neighbours().stream()
                .filter(each -> each.address().isIpv4())
                .toList();
        try (var rig = new Rig(config.withRouter(
                        config.router().withInterfaces(List.of(vlan)).withNeighbours(neighbours)))
                .learned()) {
            rig.receive(3, Packet.pfc(3, 0xFFFF));
            send(rig, 30, to9(0));
            assertThat(shares(rig).stream().mapToInt(share -> share).sum()).isEqualTo(30);
            assertThat(rig.count(3, PortCounter.QUEUED_PACKETS)).isZero();
        }
    }

    @Test
    void adaptiveRoutingWithAGapMovesAFlowOnlyAfterASilence() {
        try (var rig = rig(Balancing.of(Method.ADAPTIVE).withGapPs(Picos.MICROSECOND))) {
            send(rig, 1, to9(0));
            int path = rig.sent.getFirst().port();
            rig.receive(path, Packet.pfc(3, 0xFFFF));
            send(rig, 4, to9(0));
            rig.after(Picos.MICROSECOND);
            send(rig, 3, to9(0));
            assertThat(rig.count(path, PortCounter.QUEUED_PACKETS)).isEqualTo(4);
            assertThat(shares(rig)).containsExactlyInAnyOrder(1, 3, 0);
        }
    }

    @Test
    void aPinHoldsWhileItsLinkIsUpAndThenTheNextPinOrTheMethodDecides() {
        var pins = List.of(
                new Balancing.Pin(null, null, 5, null, Packet.ip(2, false)),
                new Balancing.Pin(
                        IpPrefix.parse("10.0.0.0/24"), IpPrefix.parse("10.0.9.2/32"), null, null, Packet.ip(3, false)),
                new Balancing.Pin(null, null, null, 777, Packet.ip(4, false)));
        try (var rig = rig(Balancing.of(Method.SPRAY).withPins(pins))) {
            send(rig, 6, to9(0).qp(5));
            send(rig, 4, to9(0));
            send(rig, 2, to9(1).envelope(each -> each.sourcePort(777)));
            assertThat(shares(rig)).containsExactly(6, 4, 2);
            send(rig, 6, Packet.write(0, 8).via(rig.config.mac()));
            assertThat(shares(rig)).containsExactly(2, 2, 2);
            rig.engine.onLink(rig.nowPs, 2, false);
            send(rig, 6, to9(0).qp(5));
            assertThat(shares(rig)).containsExactly(0, 6, 0);
            rig.engine.onLink(rig.nowPs, 3, false);
            send(rig, 6, to9(0).qp(5));
            assertThat(shares(rig)).containsExactly(0, 0, 6);
            rig.engine.onLink(rig.nowPs, 2, true);
            send(rig, 6, to9(0).qp(5));
            assertThat(shares(rig)).containsExactly(6, 0, 0);
        }
    }

    private static SwitchConfig config(Balancing balancing) {
        var via = Stream.of(2, 3, 4).map(host -> Packet.ip(host, false)).toList();
        return RouterTest.routed(
                Rig.ports(5), true, new RouterConfig.Route(IpPrefix.parse("0.0.0.0/0"), via, balancing));
    }

    private static Rig rig(Balancing balancing) {
        return new Rig(config(balancing));
    }

    private static Packet.Builder to9(int from) {
        return Packet.write(from, 9).via(Rig.ports(1).mac());
    }

    private static void send(Rig rig, int count, Packet.Builder packet) {
        IntStream.range(0, count).forEach(psn -> rig.receive(0, packet.psn(psn)));
    }

    private static List<Integer> shares(Rig rig) {
        return Stream.of(2, 3, 4).map(port -> rig.take(port).size()).toList();
    }
}
