package io.sluice.tools.nic.conform;

import io.sluice.codec.Header;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.VlanTag;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameFault;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.engine.offload.Packet;
import io.sluice.engine.offload.Stage;
import io.sluice.tools.nic.conform.script.Line;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the endpoint's RoCE packets away from the tester's NIC, which is left with ARP, TCP and RDMA CM. */
final class Interceptor implements Stage {
    /** A datagram to this QP never leaves. It only shows how the NIC addresses frames to the endpoint. */
    static final int PROBE_QP = 0xFF_FFFE;

    private static final int MOST_WAITING = 1 << 15;

    final ArrayDeque<Line.Arrival> arrivals = new ArrayDeque<>();

    private final IpAddress endpoint;
    private final Bth bth = new Bth();

    /** The tester's QPs, of which only the current one's packets matter. */
    private final Set<Integer> ownQps = new HashSet<>();

    private int currentQp;
    private @Nullable Envelope envelope;
    private Runnable onChange = () -> {};

    Interceptor(IpAddress endpoint) {
        this.endpoint = endpoint;
    }

    void onChange(Runnable listener) {
        onChange = listener;
    }

    void attendTo(int ownQp) {
        ownQps.add(ownQp);
        currentQp = ownQp;
        arrivals.clear();
    }

    /** Null until the probe has come by. */
    @Nullable
    Envelope envelope() {
        return envelope;
    }

    @Override
    public boolean onPacket(Packet packet) {
        FrameLayout layout = packet.layout();
        boolean isWhole = layout.has(Transport.ROCE);
        if (!isWhole && layout.fault() != FrameFault.TRUNCATED_ROCE) {
            return true;
        }
        int qp = isWhole ? destinationQp(packet) : currentQp;
        if (packet.isOutbound() && qp == PROBE_QP) {
            envelope = envelopeOf(packet);
        } else if (packet.isOutbound() || qp == Mad.QP || !source(packet).equals(endpoint)) {
            return true;
        } else if ((qp == currentQp || !ownQps.contains(qp)) && arrivals.size() < MOST_WAITING) {
            byte[] frame = new byte[packet.length()];
            packet.buffer().getBytes(packet.offset(), frame);
            arrivals.add(new Line.Arrival(packet.nowPs(), frame));
        }
        onChange.run();
        return false;
    }

    private int destinationQp(Packet packet) {
        return view(bth, packet, packet.layout().rdmaOffset()).destinationQp();
    }

    private Envelope envelopeOf(Packet packet) {
        FrameLayout layout = packet.layout();
        Ethernet ethernet = view(new Ethernet(), packet, 0);
        Envelope copy = new Envelope()
                .macs(ethernet.source(), ethernet.destination())
                .trafficClass(TrafficClass.get(packet.buffer(), packet.offset(), layout));
        if (layout.tagCount() > 0) {
            VlanTag tag = view(new VlanTag(), packet, Ethernet.ETHER_TYPE_OFFSET);
            copy.vlan(tag.vlanId(), tag.priority());
        }
        if (!layout.isIp()) {
            return copy.grh(source(packet), endpoint);
        }
        return copy.ip(source(packet), endpoint)
                .sourcePort(view(new Udp(), packet, layout.transportOffset()).sourcePort());
    }

    private static IpAddress source(Packet packet) {
        int at = packet.layout().networkOffset();
        if (packet.layout().has(Network.IPV4)) {
            return IpAddress.ofIpv4(view(new Ipv4(), packet, at).source());
        }
        // A GRH has its source in the same place.
        Ipv6 header = view(new Ipv6(), packet, at);
        return new IpAddress(header.sourceHigh(), header.sourceLow());
    }

    private static <H extends Header> H view(H header, Packet packet, int at) {
        header.wrap(packet.buffer(), packet.offset() + at, packet.offset() + packet.length());
        return header;
    }
}
