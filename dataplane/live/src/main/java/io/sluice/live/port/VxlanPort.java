package io.sluice.live.port;

import io.sluice.codec.ip.Vxlan;
import io.sluice.engine.frame.Frame;
import io.sluice.live.config.PortSpec;
import java.net.InetSocketAddress;
import org.agrona.concurrent.UnsafeBuffer;

/** VXLAN to one peer. It carries frames only, and nothing tells of a frame lost on the way. */
final class VxlanPort extends UdpPort {
    /** A Linux peer on the same host sends whole offload frames. */
    private static final int SLOT_BYTES = 64 << 10;

    private final PortSpec.Vxlan spec;
    private final Vxlan header = new Vxlan();
    private final Offloads offloads = new Offloads(arrivals);

    VxlanPort(PortContext context, PortSpec.Vxlan spec) {
        super(context, spec.local(), SLOT_BYTES);
        this.spec = spec;
    }

    @Override
    void opened(int bufferBytes) {
        header.wrap(outgoing, 0, Vxlan.LENGTH);
        header.vniValid(true).vni(spec.vni());
        linkUp();
    }

    @Override
    Coverage coverage() {
        return new Coverage(false, "VXLAN can lose frames on the way; use udp: between Sluice nodes");
    }

    /** Peers spread their flows over source ports, so only the address is checked. */
    @Override
    void onDatagram(InetSocketAddress sender, UnsafeBuffer datagram) {
        if (!sender.getAddress().equals(spec.peer().getAddress())) {
            count(IoCounter.RX_DROP_FOREIGN, 1);
        } else if (!header.wrap(datagram, 0, datagram.capacity()) || !header.vniValid()) {
            count(IoCounter.RX_DROP_MALFORMED, 1);
        } else if (header.vni() != spec.vni()) {
            count(IoCounter.RX_DROP_FOREIGN, 1);
        } else {
            offloads.addTunnelled(
                    datagram,
                    Vxlan.LENGTH,
                    datagram.capacity() - Vxlan.LENGTH,
                    context.config().mtu());
        }
    }

    @Override
    void transmit(long nowNs) {
        while (outbox.hasFrames() && canSend()) {
            Frame frame = outbox.takeFrame();
            outgoing.putBytes(Vxlan.LENGTH, frame.buffer(), frame.offset(), frame.length());
            send(spec.peer(), outgoing, 0, Vxlan.LENGTH + frame.length(), frame.length());
            release(frame);
        }
        flushSocket();
    }
}
