package io.sluice.engine.routing;

import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.state.Snapshot;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.Balancing;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks a route's gateway by other means than ECMP: pins, spraying, flowlets and the depth of queues. */
final class Balancer {
    private static final int NONE = -1;

    private final Balancing config;
    private final Neighbour[] gateways;
    private final LinkStates links;
    private final Router.Ports ports;
    private final Pins pins;
    private final SeededRandom random;

    /** The gateways in the order of this round. A fixed order could fall into step with the traffic's own pattern. */
    private final short[] round;

    private int turn;

    /** By a flow's hash: one more than its gateway, or 0. Flows that share a slot move together, as in hardware. */
    private final short[] flowletPaths;

    private final long[] flowletEndsPs;

    Balancer(
            Balancing config,
            List<IpAddress> via,
            Neighbour[] gateways,
            LinkStates links,
            Router.Ports ports,
            long seed) {
        this.config = config;
        this.gateways = gateways;
        this.links = links;
        this.ports = ports;
        pins = new Pins(config.pins(), via, gateways, links);
        random = new SeededRandom(seed);
        round = new short[gateways.length];
        for (int i = 0; i < round.length; i++) {
            round[i] = (short) i;
        }
        flowletPaths = new short[config.gapPs() == 0 ? 0 : config.flowlets()];
        flowletEndsPs = new long[flowletPaths.length];
    }

    /** Null to leave the frame to ECMP. */
    @Nullable
    Neighbour pick(long nowPs, Frame frame, int flowHash) {
        Neighbour pinned = pins.find(frame);
        if (pinned != null || config.method() == Balancing.Method.ECMP || !isFor(frame)) {
            return pinned;
        }
        int path = flowletPaths.length == 0 ? choose(frame) : follow(nowPs, frame, flowHash);
        return path == NONE ? null : gateways[path];
    }

    void transfer(Snapshot snapshot) {
        random.transfer(snapshot);
        turn = snapshot.of(turn);
        for (int i = 0; i < round.length; i++) {
            round[i] = (short) snapshot.of(round[i]);
        }
        for (int slot = 0; slot < flowletPaths.length; slot++) {
            flowletPaths[slot] = (short) snapshot.of(flowletPaths[slot]);
            flowletEndsPs[slot] = flowletPaths[slot] == 0 ? 0 : snapshot.of(flowletEndsPs[slot]);
        }
    }

    private boolean isFor(Frame frame) {
        return switch (config.only()) {
            case ALL -> true;
            case RDMA -> Fields.isRoce(frame) || frame.layout().has(Transport.UET);
            case ROCE -> Fields.isRoce(frame);
            case UET -> frame.layout().has(Transport.UET);
        };
    }

    private int follow(long nowPs, Frame frame, int flowHash) {
        int slot = (int) ((Integer.toUnsignedLong(flowHash) * flowletPaths.length) >>> Integer.SIZE);
        int path = flowletPaths[slot] - 1;
        if (path == NONE || !Picos.isPending(flowletEndsPs[slot], nowPs) || !isUp(path)) {
            path = choose(frame);
            flowletPaths[slot] = (short) (path + 1);
        }
        flowletEndsPs[slot] = nowPs + config.gapPs();
        return path;
    }

    private int choose(Frame frame) {
        int next = nextInRound();
        return next == NONE || config.method() != Balancing.Method.ADAPTIVE
                ? next
                : leastLoaded(next, frame.priority());
    }

    /** The rest of this round and a whole new one hold every gateway. */
    private int nextInRound() {
        for (int tries = 2 * round.length; tries > 0; tries--) {
            int other = turn + Math.floorMod(random.nextLong(), round.length - turn);
            short path = round[other];
            round[other] = round[turn];
            round[turn] = path;
            turn = turn + 1 == round.length ? 0 : turn + 1;
            if (isUp(path)) {
                return path;
            }
        }
        return NONE;
    }

    /** Of equals, the first from {@code start} on wins, so that idle paths share the traffic. */
    private int leastLoaded(int start, int priority) {
        int best = start;
        long least = Long.MAX_VALUE;
        for (int i = 0; i < gateways.length && least > 0; i++) {
            int path = (start + i) % gateways.length;
            Neighbour gateway = gateways[path];
            long load = isUp(path) ? gateway.waiting.bytes() + ports.load(gateway.at(), gateway.mac, priority) : least;
            if (load < least) {
                least = load;
                best = path;
            }
        }
        return best;
    }

    private boolean isUp(int path) {
        return links.isUp(gateways[path].port);
    }
}
