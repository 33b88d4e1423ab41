package io.sluice.tools.nic.vectors;

import io.sluice.codec.ethernet.MacAddress;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.config.RouterConfig;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.tools.nic.conform.script.Line;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A NIC in virtual time that is handed frames one at a time. Time starts at 0. */
final class Model implements AutoCloseable {
    private static final long POOL_BYTES = 32 << 20;

    /** Ultra Ethernet's timers follow it, and a simulation of hardware cannot wait long. */
    private static final long BASE_RTT_PS = 10 * Picos.MICROSECOND;

    private static final int PDC_ID_BITS = 0xFF;
    private static final int PORT_MTU = 9000;
    private static final int IPV4_PREFIX = 24;
    private static final int IPV6_PREFIX = 64;

    final Nic nic;

    private final SlabPool pool;
    private final ArrayDeque<Line.Arrival> sent = new ArrayDeque<>();
    private Consumer<Line.Arrival> onSent = _ -> {};

    private final class Output implements Links {
        @Override
        public void transmit(long atPs, int port, Frame frame) {
            byte[] bytes = new byte[frame.length()];
            frame.buffer().getBytes(frame.offset(), bytes);
            pool.release(frame);
            sent.add(new Line.Arrival(atPs, bytes));
            onSent.accept(sent.getLast());
        }

        @Override
        public void transmitControl(long atPs, int port, Frame frame) {
            transmit(atPs, port, frame);
        }

        @Override
        public void signal(long atPs, int port, long signal) {}
    }

    Model(SlabPool pool, Manifest.Host own, Manifest.Host peer, long seed) {
        this.pool = pool;
        IpAddress address = IpAddress.parse(own.ip());
        NicConfig usual = NicConfig.of(new IpPrefix(address, address.isIpv4() ? IPV4_PREFIX : IPV6_PREFIX));
        NicConfig config = usual.withSeed(seed)
                .withBaseRttPs(BASE_RTT_PS)
                .withUet(usual.uet().withPdcs(usual.uet().pdcs().withFirstId(1 + (int) (seed & PDC_ID_BITS))))
                .withMac(MacAddress.parse(own.mac()))
                .withPort(usual.port().withMtu(PORT_MTU))
                .withNeighbours(
                        List.of(new RouterConfig.Neighbour(IpAddress.parse(peer.ip()), MacAddress.parse(peer.mac()))));
        nic = new Nic(config, pool, new Output(), Decisions.IGNORE, 0);
        nic.onLink(0, 0, true);
        nic.onRoom(0, 0, Engine.UNLIMITED_ROOM);
    }

    /** One serves any number of models. */
    static SlabPool pool() {
        return new SlabPool(POOL_BYTES);
    }

    void onSent(Consumer<Line.Arrival> listener) {
        onSent = listener;
    }

    void deliver(byte[] bytes) {
        Frame frame = Objects.requireNonNull(pool.allocate(bytes.length));
        frame.buffer().putBytes(frame.offset(), bytes);
        nic.onFrame(nic.nowPs(), 0, frame);
    }

    void runUntil(long timePs) {
        nic.onTick(Math.max(timePs, nic.nowPs()));
    }

    /** Runs until it has sent a frame, and gives that; null at the deadline. */
    Line.@Nullable Arrival next(long deadlinePs) {
        while (sent.isEmpty() && nic.nextDeadlinePs() <= deadlinePs) {
            runUntil(nic.nextDeadlinePs());
        }
        if (sent.isEmpty()) {
            runUntil(deadlinePs);
        }
        return sent.poll();
    }

    @Override
    public void close() {
        nic.stop(nic.nowPs());
    }
}
