package io.sluice.tools.demo;

import io.sluice.codec.ethernet.Arp;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.MacAddress;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.FrameQueue;
import io.sluice.engine.switching.Switch;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A host with one link. Its NIC is a real two-port {@link Switch}, whose outer port is the link and whose inner port is
 * fed in memory. What the NIC delivers is queued, because an engine may not be called from its own links.
 */
final class Host implements Engine {
    private static final int OUTER = 0;
    private static final int INNER = 1;

    /** The source fills the NIC this far. So a host that was descheduled does not make up for it in one burst. */
    private static final int NIC_FRAMES = 8;

    /** How often an idle host looks at its source's timeout. */
    private static final long POLL_PS = 10 * Picos.MILLISECOND;

    private final FramePool pool;
    private final Switch nic;
    private final Tap tap;
    private final FrameQueue delivered = new FrameQueue();
    private final UnsafeBuffer outgoing = new UnsafeBuffer(new byte[2 * Flow.PAYLOAD_BYTES]);
    private final Long2ObjectHashMap<Sink> sinks = new Long2ObjectHashMap<>();
    private @Nullable Source source;
    private long lastInputPs;

    /** Sees each frame that comes in from the link. */
    @FunctionalInterface
    interface Tap {
        void onFrame(Frame frame);
    }

    /** The NIC's first port is its link. */
    Host(SwitchConfig nicConfig, Tap tap, FramePool pool, Links link, long startPs) {
        this.pool = pool;
        this.tap = tap;
        lastInputPs = startPs;
        nic = new Switch(nicConfig, pool, new NicLinks(link), Decisions.IGNORE, startPs);
        nic.onRoom(startPs, INNER, UNLIMITED_ROOM);
        nic.onLink(startPs, INNER, true);
    }

    void send(long nowPs, Source from) {
        source = from;
        serve(nowPs);
    }

    void receive(Flow flow, Sink sink) {
        sinks.put(Flow.mac(flow.sender()), sink);
    }

    /** Sends a gratuitous ARP request, from which switches learn where the host is. */
    void announce(long nowPs, int host) {
        outgoing.setMemory(0, Ethernet.MIN_FRAME_LENGTH, (byte) 0);
        Ethernet ethernet = new Ethernet();
        ethernet.wrap(outgoing, 0, Ethernet.LENGTH);
        ethernet.destination(MacAddress.BROADCAST).source(Flow.mac(host)).etherType(Ethernet.TYPE_ARP);
        Arp arp = new Arp();
        arp.wrap(outgoing, Ethernet.LENGTH, Ethernet.MIN_FRAME_LENGTH);
        arp.ethernetIpv4()
                .operation(Arp.REQUEST)
                .senderMac(Flow.mac(host))
                .senderIp(Flow.ip(host))
                .targetIp(Flow.ip(host));
        post(nowPs, Ethernet.MIN_FRAME_LENGTH);
    }

    /** What the NIC has dropped. */
    long drops() {
        return nic.counters(OUTER).drops() + nic.counters(INNER).drops();
    }

    long cnpsSent() {
        return nic.counters(INNER).get(PortCounter.NP_CNP_SENT);
    }

    @Override
    public int portCount() {
        return 1;
    }

    @Override
    public void onFrame(long nowPs, int port, Frame frame) {
        tap.onFrame(frame);
        nic.onFrame(nowPs, OUTER, frame);
        serve(nowPs);
    }

    @Override
    public void onSignal(long nowPs, int port, long signal) {
        nic.onSignal(nowPs, OUTER, signal);
        serve(nowPs);
    }

    @Override
    public void onRoom(long nowPs, int port, long frames) {
        nic.onRoom(nowPs, OUTER, frames);
        serve(nowPs);
    }

    @Override
    public void onLink(long nowPs, int port, boolean up) {
        nic.onLink(nowPs, OUTER, up);
        serve(nowPs);
    }

    @Override
    public void onTick(long nowPs) {
        nic.onTick(nowPs);
        serve(nowPs);
    }

    @Override
    public long nextDeadlinePs() {
        return Picos.earlier(nic.nextDeadlinePs(), lastInputPs + POLL_PS);
    }

    @Override
    public void stop(long nowPs) {
        nic.stop(nowPs);
        for (Frame frame = delivered.poll(); frame != null; frame = delivered.poll()) {
            pool.release(frame);
        }
    }

    private void serve(long nowPs) {
        lastInputPs = nowPs;
        for (Frame frame = delivered.poll(); frame != null; frame = delivered.poll()) {
            Sink sink = sinks.get(Fields.sourceMac(frame));
            if (sink != null) {
                post(nowPs, sink.onFrame(frame, outgoing));
            } else if (source != null) {
                source.onFrame(nowPs, frame);
            }
            pool.release(frame);
        }
        if (source != null) {
            long room = NIC_FRAMES - queued(OUTER) - queued(INNER);
            while (room > 0 && post(nowPs, source.next(nowPs, outgoing))) {
                room--;
            }
        }
    }

    private long queued(int port) {
        return nic.counters(port).get(PortCounter.QUEUED_PACKETS);
    }

    /** Hands the NIC the frame that was just built, if there is one. */
    private boolean post(long nowPs, int length) {
        Frame frame = length == 0 ? null : pool.allocate(length);
        if (frame != null) {
            frame.buffer().putBytes(frame.offset(), outgoing, 0, length);
            nic.onFrame(nowPs, INNER, frame);
        }
        return frame != null;
    }

    /** The inner port has no flow control, so control frames and signals are the link's. */
    private final class NicLinks implements Links {
        private final Links link;

        NicLinks(Links link) {
            this.link = link;
        }

        @Override
        public void transmit(long atPs, int port, Frame frame) {
            if (port == INNER) {
                delivered.add(frame);
            } else {
                link.transmit(atPs, OUTER, frame);
            }
        }

        @Override
        public void transmitControl(long atPs, int port, Frame frame) {
            link.transmitControl(atPs, OUTER, frame);
        }

        @Override
        public void signal(long atPs, int port, long signal) {
            link.signal(atPs, OUTER, signal);
        }
    }
}
