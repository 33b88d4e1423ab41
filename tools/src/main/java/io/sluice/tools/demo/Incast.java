package io.sluice.tools.demo;

import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.live.LiveException;
import io.sluice.live.LiveNode;
import io.sluice.live.LiveSwitch;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.config.LivePort;
import io.sluice.live.config.PortSpec;
import io.sluice.live.config.Threading;
import io.sluice.live.stat.CounterSnapshot;
import io.sluice.tools.config.SwitchFile;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Place;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run: a live switch, a receiver, and senders that each write to it at the link's full rate. */
public final class Incast implements AutoCloseable {
    public static final int SENDERS = 4;

    /** Slow enough for two busy cores to keep up with every host. */
    public static final long RATE_BPS = 25_000_000;

    /** The reaction time gives each port more headroom than two windows, so no stall of ours can overflow it. */
    private static final List<String> COMMON_SETTINGS =
            List.of("threads=shared", "reaction_time=80ms", "port_defaults={rate: " + RATE_BPS + "bps, mtu: 1500}");

    private static final Duration LINK_LIMIT = Duration.ofSeconds(10);
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(20);

    private final Scheme scheme;
    private final SwitchConfig config;
    private final LiveSwitch fabric;
    private final List<LiveNode<Host>> hosts = new ArrayList<>();
    private final List<Source> sources = new ArrayList<>();
    private final List<Sink> sinks = new ArrayList<>();

    private Incast(Scheme scheme) {
        this.scheme = scheme;
        List<String> ports = IntStream.rangeClosed(0, SENDERS)
                .mapToObj(host -> "udp:0,name=" + name(host))
                .toList();
        List<Assignment> changes = Stream.concat(COMMON_SETTINGS.stream(), scheme.settings().stream())
                .map(setting -> Assignment.parse(setting, Place.of("demo")))
                .toList();
        SwitchFile.Settings settings = SwitchFile.read(null, ports, changes, "demo");
        config = settings.config();
        fabric = LiveSwitch.start(config, settings.live());
    }

    public static Outcome run(Scheme scheme, Duration length, Recording recording) {
        try (Incast incast = new Incast(scheme)) {
            incast.connect(recording);
            return incast.measure(length);
        }
    }

    @Override
    public void close() {
        hosts.reversed().forEach(LiveNode::close);
        fabric.close();
    }

    private static String name(int host) {
        return host == Flow.RECEIVER ? "receiver" : "sender" + host;
    }

    private void connect(Recording recording) {
        for (int host = 0; host <= SENDERS; host++) {
            hosts.add(startHost(host, recording.tap(scheme, name(host))));
        }
        if (!nodes().allMatch(node -> node.awaitLinks(LINK_LIMIT))) {
            throw new LiveException("the demo's UDP links on loopback did not come up; does a firewall drop them?");
        }
        for (int sender = 1; sender <= SENDERS; sender++) {
            sources.add(scheme.source(new Flow(sender)));
            sinks.add(scheme.sink(new Flow(sender)));
        }
        hosts.get(Flow.RECEIVER).call((host, nowPs) -> {
            IntStream.rangeClosed(1, SENDERS).forEach(sender -> host.receive(new Flow(sender), sinks.get(sender - 1)));
            host.announce(nowPs, Flow.RECEIVER);
            return true;
        });
        // Until then the switch would flood the data.
        long startNs = System.nanoTime();
        while (fabric.tables().addresses().isEmpty() && System.nanoTime() - startNs < LINK_LIMIT.toNanos()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    private LiveNode<Host> startHost(int host, Host.Tap tap) {
        PortConfig link = config.ports().get(host);
        PortConfig inner = PortConfig.named("inner")
                .withFlowControl(PortConfig.FlowControl.NONE)
                .withShim(scheme == Scheme.DCQCN);
        // A NIC neither marks nor trims, and has room for all that is on its way to it.
        List<PriorityConfig> priorities = config.qos().priorities().stream()
                .map(priority ->
                        PriorityConfig.LOSSY.withLossless(priority.lossless()).withWeight(priority.weight()))
                .toList();
        SwitchConfig nic = config.withPorts(List.of(link, inner))
                .withMac(Flow.mac(host))
                .withQos(QosConfig.PLAIN
                        .withDscpToPriority(config.qos().dscpToPriority())
                        .withPriorities(priorities))
                .withDcqcn(PortPlan.dcqcn(config).withMaxRateBps(RATE_BPS));
        PortSpec spec = new PortSpec.UdpLink(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                fabric.node().localAddress(host));
        LiveConfig live = LiveConfig.of(List.of(new LivePort(link.name(), spec, link.rateBps(), link.mtu())))
                .withThreading(Threading.SHARED)
                .withReactionPs(config.reactionPs());
        return LiveNode.start(live, (pool, links, startPs) -> new Host(nic, tap, pool, links, startPs));
    }

    private Outcome measure(Duration length) {
        long startNs = System.nanoTime();
        for (int sender = 1; sender <= SENDERS; sender++) {
            Source source = sources.get(sender - 1);
            hosts.get(sender).call((host, nowPs) -> {
                host.send(nowPs, source);
                return true;
            });
        }
        LongSummaryStatistics queue = new LongSummaryStatistics();
        while (System.nanoTime() - startNs < length.toNanos()) {
            LockSupport.parkNanos(SAMPLE_INTERVAL.toNanos());
            queue.accept(toReceiver(fabric.counters(), PriorityCounter.TX_QUEUE_BYTES));
        }
        List<Long> delivered = hosts.get(Flow.RECEIVER)
                .call((_, _) -> sinks.stream().map(Sink::deliveredBytes).toList());
        double seconds = (System.nanoTime() - startNs) / 1e9;
        nodes().map(LiveNode::ended)
                .filter(ended -> ended.isCompletedExceptionally())
                .findAny()
                .ifPresent(ended -> {
                    throw new LiveException(
                            "a node of the demo has stopped: " + ended.exceptionNow(), ended.exceptionNow());
                });
        return outcome(
                seconds,
                delivered.stream().map(bytes -> Math.round(8 * bytes / seconds)).toList(),
                queue);
    }

    private Outcome outcome(double seconds, List<Long> goodputs, LongSummaryStatistics queue) {
        CounterSnapshot counters = fabric.counters();
        long drops = drops(counters);
        long resent = 0;
        for (int index = 0; index <= SENDERS; index++) {
            LiveNode<Host> node = hosts.get(index);
            drops += drops(node.counters()) + node.call((host, _) -> host.drops());
            if (index != Flow.RECEIVER) {
                Source source = sources.get(index - 1);
                resent += node.call((_, _) -> source.resent());
            }
        }
        return new Outcome(
                Words.of(scheme),
                seconds,
                goodputs.stream().mapToLong(Long::longValue).sum(),
                goodputs,
                drops,
                resent,
                counters.total(nameOf(PriorityCounter.TX_PAUSE)),
                counters.total(PortCounter.TX_CREDIT_UPDATES.info().name()),
                counters.total(nameOf(PriorityCounter.TX_ECN_MARKED)),
                hosts.get(Flow.RECEIVER).call((host, _) -> host.cnpsSent()),
                counters.total(PortCounter.TX_TRIMMED.info().name()),
                Math.round(queue.getAverage()),
                toReceiver(counters, PriorityCounter.TX_QUEUE_PEAK_BYTES),
                Outcome.jain(goodputs));
    }

    private Stream<LiveNode<?>> nodes() {
        return Stream.<LiveNode<?>>concat(Stream.of(fabric.node()), hosts.stream());
    }

    private long toReceiver(CounterSnapshot counters, PriorityCounter counter) {
        return counters.ports().get(Flow.RECEIVER).get(nameOf(counter));
    }

    private String nameOf(PriorityCounter counter) {
        return counter.info(Integer.toString(scheme.priority())).name();
    }

    private static long drops(CounterSnapshot counters) {
        return counters.counters().stream()
                .filter(counter ->
                        counter.name().contains("drop_") && counter.unit().equals("frames"))
                .mapToLong(counter -> counters.total(counter.name()))
                .sum();
    }
}
