package io.sluice.fabric.network;

import io.sluice.codec.ip.IpAddress;
import io.sluice.engine.Decisions;
import io.sluice.engine.Signal;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.switching.Switch;
import io.sluice.fabric.Fabric;
import io.sluice.fabric.Node;
import io.sluice.fabric.Wire;
import io.sluice.fabric.topology.Distances;
import io.sluice.fabric.topology.IdlePaths;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.topology.Wiring;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Switches and NICs on a fabric, with static neighbours and routes over all shortest paths. */
final class RoutedNetwork implements Network {
    private final NetworkConfig config;
    private final Topology topology;
    private final Wiring wiring;
    private final Addresses addresses;
    private final IdlePaths idlePaths;
    private final List<SlabPool> pools = new ArrayList<>();
    private final Fabric fabric;
    private final List<Node<Nic>> hosts = new ArrayList<>();
    private final List<Node<Switch>> switches = new ArrayList<>();
    private final List<List<RouterConfig.Route>> routes = new ArrayList<>();

    private final BitSet failedLinks = new BitSet();
    private final BitSet failedNodes = new BitSet();

    /** The links that have failed, or have an end that has. */
    private final BitSet downLinks = new BitSet();

    /** As the routes have them. */
    private Distances distances;

    RoutedNetwork(NetworkConfig config, int threads, long startPs) {
        this.config = config;
        topology = config.topology();
        wiring = new Wiring(topology);
        addresses = new Addresses(wiring);
        idlePaths = new IdlePaths(wiring);
        distances = new Distances(wiring, wiring.usable(downLinks));
        distances.requireWithinHopLimit();
        Regions regions = new Regions(wiring);
        for (int region = 0; region < regions.count(); region++) {
            // The switches' buffers and the links bound what is in use. A limit here would lose frames.
            pools.add(new SlabPool(Long.MAX_VALUE));
        }
        fabric = new Fabric(pools, threads, startPs);
        NodeConfigs configs = new NodeConfigs(config, wiring, addresses);
        addNodes(configs, regions);
        for (int link = 0; link < topology.links().size(); link++) {
            connect(link, configs);
        }
    }

    @Override
    public NetworkConfig config() {
        return config;
    }

    @Override
    public Fabric fabric() {
        return fabric;
    }

    @Override
    public Wiring wiring() {
        return wiring;
    }

    @Override
    public Node<Nic> host(int host) {
        return hosts.get(host);
    }

    @Override
    public Node<Switch> switchAt(int node) {
        return switches.get(node - topology.hosts());
    }

    @Override
    public IpAddress address(int host) {
        return addresses.host(host);
    }

    @Override
    public End end(int link, boolean first) {
        int node = first ? wiring.link(link).one() : wiring.link(link).other();
        return new End(node, wiring.port(link, node));
    }

    @Override
    public long baseRttPs(int from, int to, int packetBytes, int ackBytes) {
        return idlePaths.between(from, to).roundTripPs(packetBytes, ackBytes);
    }

    @Override
    public long bottleneckBps(int from, int to) {
        return idlePaths.between(from, to).bottleneckBps();
    }

    @Override
    public void setLink(int link, boolean up) {
        failedLinks.set(link, !up);
        review(link);
    }

    @Override
    public void setSwitch(int node, boolean up) {
        failedNodes.set(node, !up);
        for (int link : wiring.links(node - topology.hosts())) {
            review(link);
        }
    }

    @Override
    public void reroute() {
        distances = new Distances(wiring, wiring.usable(downLinks));
        Routes planner = new Routes(config, wiring, addresses, distances);
        for (int at = 0; at < switches.size(); at++) {
            List<RouterConfig.Route> fresh = planner.of(at);
            if (!fresh.equals(routes.set(at, fresh))) {
                switches.get(at).call(engine -> engine.replaceRoutes(fresh));
            }
        }
    }

    @Override
    public boolean reaches(int from, int to) {
        int leaf = addresses.leafNumber(wiring.leafOf(to));
        return !downLinks.get(wiring.linkOf(from))
                && !downLinks.get(wiring.linkOf(to))
                && (distances.reached(wiring.leafOf(from), leaf / Long.SIZE) & 1L << leaf) != 0;
    }

    @Override
    public long framesInUse() {
        return pools.stream().mapToLong(SlabPool::inUse).sum();
    }

    private void addNodes(NodeConfigs configs, Regions regions) {
        long startPs = fabric.nowPs();
        for (int host = 0; host < topology.hosts(); host++) {
            NicConfig nic = configs.nic(host);
            hosts.add(fabric.add(
                    regions.of(wiring.leafOf(host)),
                    0,
                    (pool, links) -> new Nic(nic, pool, links, Decisions.IGNORE, startPs)));
        }
        Routes planner = new Routes(config, wiring, addresses, distances);
        for (int at = 0; at < wiring.switches(); at++) {
            routes.add(planner.of(at));
            SwitchConfig each = configs.switchAt(at, routes.getLast());
            int side = (topology.switches().get(at).tier() + 1) % 2;
            switches.add(fabric.add(
                    regions.of(at), side, (pool, links) -> new Switch(each, pool, links, Decisions.IGNORE, startPs)));
        }
    }

    /** A switch's latency is spent on the way in. */
    private void connect(int index, NodeConfigs configs) {
        Topology.Link link = wiring.link(index);
        int otherPort = wiring.port(index, link.other());
        Wire there = fabric.connect(
                node(link.one()),
                wiring.port(index, link.one()),
                node(link.other()),
                otherPort,
                link.rateBps(),
                link.delayPs() + topology.latencyPs(link.other()),
                link.delayPs() + topology.latencyPs(link.one()));
        Wire back = node(link.other()).wire(otherPort);
        there.loseSignals(RoutedNetwork::isDraining);
        back.loseSignals(RoutedNetwork::isDraining);
        there.bitErrors(link.bitErrorRate(), configs.seed(topology.nodes() + 2 * index));
        back.bitErrors(link.bitErrorRate(), configs.seed(topology.nodes() + 2 * index + 1));
    }

    /** Hardware has no such signal, so its watchdog cannot tell a slow peer from a stuck one. */
    private static boolean isDraining(long signal) {
        return Signal.kind(signal) == Signal.DRAINING;
    }

    private void review(int index) {
        Topology.Link link = wiring.link(index);
        boolean down = failedLinks.get(index) || failedNodes.get(link.one()) || failedNodes.get(link.other());
        if (down != downLinks.get(index)) {
            downLinks.set(index, down);
            fabric.setLink(node(link.one()), wiring.port(index, link.one()), !down);
        }
    }

    private Node<?> node(int node) {
        return topology.isHost(node) ? host(node) : switchAt(node);
    }
}
