package io.sluice.engine.switching;

import io.sluice.codec.ethernet.Arp;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.codec.roce.Opcode;
import io.sluice.congestion.dcqcn.DcqcnParameters;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Engine;
import io.sluice.engine.Signal;
import io.sluice.engine.config.Balancing;
import io.sluice.engine.config.BufferConfig;
import io.sluice.engine.config.Depth;
import io.sluice.engine.config.EcnConfig;
import io.sluice.engine.config.FaultRule;
import io.sluice.engine.config.Limits;
import io.sluice.engine.config.MirrorConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.Remark;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.Span;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.config.WatchdogConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A random configuration and a random stream of inputs for it, from one seed. */
final class RandomRun {
    SwitchConfig config;
    final List<Input> inputs = new ArrayList<>();

    private final SplittableRandom random;
    private final int ports;
    private final boolean routed;
    private final Map<List<Integer>, Integer> nextPsn = new HashMap<>();

    /** Frames, or else some other input. */
    record Input(long atPs, int port, List<Packet> packets, Consumer<Engine> other) {}

    /** The same run, through a switch that may reorder: by fault rules, and by its load balancing. */
    RandomRun withFaults() {
        var pin = new Balancing.Pin(new IpPrefix(Packet.ip(2, false), 32), null, null, null, Packet.ip(1, false));
        var method = pick(Balancing.Method.values());
        var balancing = Balancing.of(method)
                .withGapPs(method == Balancing.Method.SPRAY ? 0 : pick(0L, 20L) * Picos.MICROSECOND)
                .withFlowlets(pick(2, 64))
                .withPins(random.nextBoolean() ? List.of() : List.of(pin));
        var routes = config.router().routes().stream()
                .map(route -> new RouterConfig.Route(route.prefix(), route.via(), balancing));
        config = config.withRouter(config.router().withRoutes(routes.toList()));
        config = config.withFaults(
                Stream.generate(this::randomFault).limit(random.nextInt(1, 7)).toList());
        return this;
    }

    private FaultRule randomFault() {
        var rule = FaultRule.of(pick(FaultRule.Action.values()))
                .withPorts(random.nextBoolean() ? List.of() : List.of("p1", "p2"))
                .withFilter(
                        pick("", "", "udp", "ip.dsfield.ecn != 3", "infiniband.bth.psn & 1", "uet or frame[100] != 1"))
                .withDelayPs(pick(1L, 30L, 20_000L) * Picos.MICROSECOND)
                .withDistance(random.nextInt(1, 4));
        return switch (random.nextInt(5)) {
            case 0 -> rule.withFlow(new Span(1, 9)).withPsn(new Span(1, 4)).withTransmission(Span.of(1));
            case 1 -> rule.withResponses(true).withTransmission(new Span(2, Span.OPEN));
            case 2 -> rule.withEvery(7).withNth(new Span(20, 900));
            default -> rule.withProbability(random.nextDouble(0.3));
        };
    }

    RandomRun(long seed, boolean garbage) {
        random = new SplittableRandom(seed);
        ports = random.nextInt(3, 7);
        routed = random.nextBoolean();
        config = randomConfig(seed);
        long nowPs = Rig.START;
        for (int i = 0; i < 400; i++) {
            nowPs += random.nextInt(100) == 0 ? random.nextLong(Picos.SECOND) : random.nextLong(10 * Picos.MICROSECOND);
            inputs.add(randomInput(nowPs, random.nextInt(ports), garbage));
        }
    }

    private SwitchConfig randomConfig(long seed) {
        var qos = random.nextInt(4) == 0 ? QosConfig.UET : QosConfig.ROCE;
        for (int priority = 0; priority < 8; priority++) {
            var ecn = new EcnConfig(
                    Depth.ofBytes(random.nextInt(5000)),
                    Depth.ofBytes(random.nextInt(5000, 30_000)),
                    random.nextDouble());
            qos = qos.withPriority(
                    priority,
                    qos.priorities()
                            .get(priority)
                            .withWeight(pick(0, 1, 30, 100))
                            .withEcn(ecn)
                            .withLimit(Depth.ofBytes(random.nextInt(60_000))));
        }
        var all = Rig.ports(ports)
                .withSeed(seed)
                .withQos(qos)
                .withAgeingPs(pick(Picos.MILLISECOND, 300 * Picos.SECOND))
                .withDcqcn(pick(DcqcnParameters.PAPER, DcqcnParameters.NVIDIA))
                .withBuffer(
                        new BufferConfig(random.nextInt(20_000, 500_000), pick(0.25, 1.0, 8.0), pick(0.25, 1.0, 8.0)))
                .withWatchdog(new WatchdogConfig(
                        pick(WatchdogConfig.Action.values()), pick(100L, 5000L) * Picos.MICROSECOND, null))
                .withLimits(new Limits(pick(3, 100), pick(2, 100), pick(4, 100), pick(20_000, 1 << 20), 4 << 20))
                .withMirrors(
                        random.nextInt(4) == 0
                                ? List.of(
                                        new MirrorConfig(List.of("p0"), MirrorConfig.Direction.BOTH, "p" + (ports - 1)))
                                : List.of());
        all = all.withPorts(all.ports().stream().map(this::randomPort).toList());
        if (!routed) {
            return all;
        }
        var both = List.of(Packet.ip(0, false), Packet.ip(1, false));
        all = RouterTest.routed(all, random.nextBoolean(), new RouterConfig.Route(IpPrefix.parse("0.0.0.0/0"), both));
        int routedPorts = ports - all.mirrors().size();
        var router = all.router();
        return all.withRouter(router.withHashQp(random.nextBoolean())
                .withInterfaces(router.interfaces().subList(0, routedPorts))
                .withNeighbours(
                        router.neighbours().stream().limit(2L * routedPorts).toList()));
    }

    private PortConfig randomPort(PortConfig port) {
        var flowControl = pick(PortConfig.FlowControl.PFC, pick(PortConfig.FlowControl.values()));
        return port.withRateBps(pick(0L, Rig.GBPS, 10 * Rig.GBPS))
                .withFlowControl(flowControl)
                .withShim(flowControl != PortConfig.FlowControl.CREDITS && random.nextBoolean())
                .withNativeVlan(routed ? 0 : pick(0, 0, 0, 7))
                .withRemarks(random.nextInt(5) == 0 ? List.of(new Remark(Remark.Match.ROCE, 26, true, 3)) : List.of());
    }

    private Input randomInput(long atPs, int port, boolean garbage) {
        int amount = random.nextInt(1, 60);
        boolean up = random.nextInt(5) > 0;
        long signal = Signal.of(pick(1, 1, 2, 99), pick(3, 3, 31), 1 << 20, random.nextInt(20_000));
        return switch (random.nextInt(20)) {
            case 0, 1, 2, 3 -> new Input(atPs, port, List.of(), engine -> engine.onRoom(atPs, port, amount));
            case 4 -> new Input(atPs, port, List.of(), engine -> engine.onLink(atPs, port, up));
            case 5 -> new Input(atPs, port, List.of(), engine -> engine.onSignal(atPs, port, signal));
            case 6 ->
                new Input(
                        atPs,
                        port,
                        List.of(pick(Packet.pfc(3, pick(0, 500, 0xFFFF)), Packet.pause(pick(0, 200)))),
                        null);
            case 7 ->
                new Input(
                        atPs,
                        port,
                        List.of(Packet.arp(port, pick(Arp.REQUEST, Arp.REPLY), IpAddress.parse("10.0." + port + ".1"))),
                        null);
            default ->
                new Input(
                        atPs,
                        port,
                        Stream.generate(() -> randomPacket(port, garbage))
                                .limit(random.nextInt(1, 12))
                                .toList(),
                        null);
        };
    }

    /** The QP number tells its flow's two ends, and decides everything that must be the same within a flow. */
    private Packet randomPacket(int from, boolean garbage) {
        int to = pick(0, 0, random.nextInt(ports + 2));
        int kind = random.nextInt(4);
        var packet = Packet.write(from, to)
                .qp(qp(from, to, kind))
                .payload(random.nextInt(2000))
                .ipv6(kind == 1)
                .tos(kind == 3 ? 0 : 26, 2);
        if (random.nextInt(4) == 0) {
            packet.opcode(Opcode.ACKNOWLEDGE).payload(0).psn(nextPsn.getOrDefault(List.of(to, from, kind), 0));
        } else {
            packet.psn(nextPsn.computeIfAbsent(List.of(from, to, kind), flow -> random.nextInt(1 << 23)) + 1);
            nextPsn.merge(List.of(from, to, kind), 1, Integer::sum);
        }
        if (kind == 3 && random.nextBoolean()) {
            packet.uet();
        }
        if (routed) {
            packet.via(config.mac());
        } else if (kind == 2) {
            packet.vlan(7, 3);
        }
        return garbage && random.nextBoolean() ? damage(packet.build()) : packet.build();
    }

    private static int qp(int from, int to, int kind) {
        return 0x10000 | from << 8 | to << 4 | kind;
    }

    private Packet damage(Packet packet) {
        Packet damaged = packet;
        for (int i = random.nextInt(4); i > 0; i--) {
            int value = pick(
                    0, 1, 6, 0x08, 0x3A, 0x45, 0x4F, 0x64, 0x81, 0x86, 0x87, 0x88, 0xDD, 0xFF, random.nextInt(256));
            damaged = damaged.with(random.nextInt(Math.min(80, packet.length())), value);
        }
        return random.nextInt(5) == 0 ? damaged.cut(random.nextInt(packet.length())) : damaged;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
