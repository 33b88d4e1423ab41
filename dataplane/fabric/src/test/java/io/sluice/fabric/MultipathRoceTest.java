package io.sluice.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.config.Balancing;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.roce.RoceConfig;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.switching.Switch;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** RoCE between two routers that are joined by a short path and a long one, each slower than the hosts' links. */
class MultipathRoceTest {
    private static final long HOST_BPS = 10_000_000_000L;
    private static final long PATH_BPS = 6_000_000_000L;
    private static final int BYTES = 256 << 10;

    private final SlabPool pool = new SlabPool(64 << 20);

    private record Outcome(long resent, long held, long pathsUsed) {}

    @ParameterizedTest
    @EnumSource(names = {"SPRAY", "ADAPTIVE"})
    void resendsWithoutTheReorderBufferAndNotWithIt(Balancing.Method method) {
        assertThat(write(method, RoceConfig.Recovery.GO_BACK_N).resent()).isPositive();
        var buffered = write(method, RoceConfig.Recovery.REORDER);
        assertThat(buffered.resent()).isZero();
        assertThat(buffered.held()).isPositive();
        assertThat(buffered.pathsUsed()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"ECMP", "FLOWLET"})
    void oneBurstNeedsNoReorderBufferWhereFlowsKeepTheirPath(Balancing.Method method) {
        assertThat(write(method, RoceConfig.Recovery.GO_BACK_N)).isEqualTo(new Outcome(0, 0, 1));
    }

    private Outcome write(Balancing.Method method, RoceConfig.Recovery recovery) {
        var fabric = new Fabric(pool, Long.MAX_VALUE - 100 * Picos.MICROSECOND);
        var left = router(fabric, 1, method);
        var right = router(fabric, 2, method);
        var sender = nic(fabric, 1, RoceConfig.Recovery.GO_BACK_N);
        var receiver = nic(fabric, 2, recovery);
        fabric.connect(sender, 0, left, 0, HOST_BPS, Picos.MICROSECOND);
        fabric.connect(receiver, 0, right, 0, HOST_BPS, Picos.MICROSECOND);
        fabric.connect(left, 1, right, 1, PATH_BPS, Picos.MICROSECOND);
        fabric.connect(left, 2, right, 2, PATH_BPS, 5 * Picos.MICROSECOND);

        byte[] data = new byte[BYTES];
        new java.util.Random(1).nextBytes(data);
        byte[] arrived = new byte[BYTES];
        var completions = sender.engine().createCompletionQueue(4);
        var from = sender.engine().createQueuePair(QueuePairConfig.of(Service.RC, completions));
        var to = receiver.engine()
                .createQueuePair(
                        QueuePairConfig.of(Service.RC, receiver.engine().createCompletionQueue(4)));
        var source = sender.engine().memory().register(new UnsafeBuffer(data), Access.ALL);
        var target = receiver.engine().memory().register(new UnsafeBuffer(arrived), Access.ALL);
        receiver.call(_ -> to.connect(Peer.of(IpAddress.parse("10.0.1.2"), from.number())));
        sender.call(_ -> {
            from.connect(Peer.of(IpAddress.parse("10.0.2.2"), to.number()).withTimeout(8));
            from.post(new WorkRequest().write(source, 0, BYTES, target.address(), target.key()));
        });
        fabric.runFor(Picos.SECOND);

        assertThat(completions.poll().status()).isEqualTo(Status.SUCCESS);
        assertThat(arrived).isEqualTo(data);
        assertThat(Stream.of(left, right)
                        .flatMap(node -> Stream.of(0, 1, 2)
                                .map(port -> node.engine().counters(port).drops())))
                .containsOnly(0L);
        var outcome = new Outcome(
                sender.engine().counters().get("retransmitted_packets"),
                receiver.engine().counters().get("reorder_held"),
                Stream.of(1, 2)
                        .filter(port -> left.engine().counters(port).get(PortCounter.TX_BYTES) > BYTES / 4)
                        .count());
        fabric.stop();
        assertThat(pool.inUse()).isZero();
        return outcome;
    }

    private Node<Switch> router(Fabric fabric, int side, Balancing.Method method) {
        var ports = Stream.of("host", "short", "long")
                .map(name -> PortConfig.named(name).withRateBps(name.equals("host") ? HOST_BPS : PATH_BPS))
                .toList();
        var interfaces = List.of(
                new RouterConfig.Interface("host", 0, List.of(IpPrefix.parse("10.0." + side + ".1/24"))),
                new RouterConfig.Interface("short", 0, List.of(IpPrefix.parse("10.1.0." + side + "/24"))),
                new RouterConfig.Interface("long", 0, List.of(IpPrefix.parse("10.2.0." + side + "/24"))));
        var via = Stream.of("10.1.0.", "10.2.0.")
                .map(net -> IpAddress.parse(net + (3 - side)))
                .toList();
        var route = new RouterConfig.Route(IpPrefix.parse("0.0.0.0/0"), via, Balancing.of(method));
        var config = SwitchConfig.of(ports)
                .withMac(0x02_00_00_00_01_00L + side)
                .withReactionPs(20 * Picos.MICROSECOND)
                .withRouter(RouterConfig.NONE.withInterfaces(interfaces).withRoutes(List.of(route)));
        return fabric.add(links -> new Switch(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
    }

    private Node<Nic> nic(Fabric fabric, int side, RoceConfig.Recovery recovery) {
        var usual = NicConfig.of(IpPrefix.parse("10.0." + side + ".2/24"));
        var config = usual.withGateways(List.of(IpAddress.parse("10.0." + side + ".1")))
                .withPort(usual.port().withRateBps(HOST_BPS))
                .withRoce(usual.roce().withRecovery(recovery).withCongestion(Controls.NONE));
        return fabric.add(links -> new Nic(config, pool, links, Decisions.IGNORE, fabric.nowPs()));
    }
}
