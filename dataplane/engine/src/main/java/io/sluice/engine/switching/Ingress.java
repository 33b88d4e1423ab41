package io.sluice.engine.switching;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.MacAddress;
import io.sluice.codec.ethernet.MacControl;
import io.sluice.codec.frame.FrameFault;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.roce.Opcode;
import io.sluice.engine.DropReason;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.IntegrityCheck;
import io.sluice.engine.frame.Tags;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.routing.Router;
import io.sluice.engine.routing.RouterInterface;
import org.jspecify.annotations.Nullable;

/** Takes a frame from the wire: counts, checks and classifies it, and hands it to the shim, bridge or router. */
final class Ingress {
    private final long mac;
    private final Chassis chassis;
    private final Bridge bridge;
    private final Router router;
    private final IntegrityCheck integrity = new IntegrityCheck();
    private final MacControl control = new MacControl();

    Ingress(SwitchConfig config, Chassis chassis, Bridge bridge, Router router) {
        mac = config.mac();
        this.chassis = chassis;
        this.bridge = bridge;
        this.router = router;
    }

    void inspect(Frame frame) {
        integrity.judge(frame);
    }

    void receive(long nowPs, Port port, Frame frame) {
        chassis.arrive(port.index, frame);
        port.counters.add(PortCounter.RX_PACKETS, 1);
        port.counters.add(PortCounter.RX_BYTES, frame.wireLength());
        port.mirrorArrival(nowPs, frame);
        DropReason fault = check(port, frame);
        if (fault != null) {
            chassis.drop(nowPs, port.index, frame, fault);
        } else if (frame.layout().has(Network.MAC_CONTROL)) {
            receiveControl(nowPs, port, frame);
        } else {
            countTransport(port.counters, frame);
            classify(nowPs, port, frame);
            if (port.shim == null || !port.shim.fromHost(nowPs, frame)) {
                forward(nowPs, port, frame);
            }
        }
    }

    /** Finds the frame's way, once it is past the shim. */
    void forward(long nowPs, Port port, Frame frame) {
        long destination = Fields.destinationMac(frame);
        int tag = Tags.vlan(frame);
        int vlan = tag == 0 ? port.nativeVlan : tag;
        if (MacAddress.isLinkLocal(destination)) {
            chassis.drop(nowPs, port.index, frame, DropReason.LINK_LOCAL);
        } else if (port.isRouted) {
            forwardRouted(nowPs, port, frame, router.interfaceOn(port.index, tag), destination);
        } else if (!port.bridges(vlan)) {
            chassis.drop(nowPs, port.index, frame, DropReason.VLAN_NOT_ALLOWED);
        } else {
            if (port.shim == null || !isCnp(frame)) {
                bridge.learn(nowPs, port, vlan, Fields.sourceMac(frame));
            }
            boolean mayBeOurs = destination == mac || MacAddress.isMulticast(destination);
            RouterInterface at = mayBeOurs ? router.interfaceOn(RouterInterface.BRIDGED, vlan) : null;
            if (at == null || !router.receive(nowPs, at, frame, destination == mac)) {
                bridge.forward(nowPs, frame, vlan, port);
            }
        }
    }

    /** A shim answers flooded frames too, so its CNPs do not show where their source is. */
    private static boolean isCnp(Frame frame) {
        return Fields.isRoce(frame) && Opcode.isCnp(Fields.opcode(frame));
    }

    private void forwardRouted(long nowPs, Port port, Frame frame, @Nullable RouterInterface at, long destination) {
        boolean unicast = destination == mac;
        if (at == null) {
            chassis.drop(nowPs, port.index, frame, DropReason.VLAN_NOT_ALLOWED);
        } else if (!(unicast || MacAddress.isMulticast(destination)) || !router.receive(nowPs, at, frame, unicast)) {
            chassis.drop(nowPs, port.index, frame, DropReason.NOT_FOR_ROUTER);
        }
    }

    private static @Nullable DropReason check(Port port, Frame frame) {
        FrameLayout layout = frame.layout();
        if (!layout.isSound() && layout.fault().isNetworkFault()) {
            return reasonFor(layout.fault());
        }
        if (frame.length() < layout.networkOffset()) {
            return DropReason.RUNT;
        }
        if (frame.wireLength() - layout.networkOffset() > port.mtu) {
            return DropReason.OVERSIZED;
        }
        if (port.isMirrorTarget) {
            return DropReason.MIRROR_PORT;
        }
        // Pause frames often come with a source of zeros.
        long source = Fields.sourceMac(frame);
        boolean badSource = source == 0 || MacAddress.isMulticast(source);
        return badSource && layout.network() != Network.MAC_CONTROL ? DropReason.BAD_SOURCE : null;
    }

    private static DropReason reasonFor(FrameFault fault) {
        return switch (fault) {
            case RUNT -> DropReason.RUNT;
            case TOO_MANY_TAGS -> DropReason.TOO_MANY_TAGS;
            case BAD_IP_HEADER -> DropReason.BAD_IP_HEADER;
            default -> DropReason.TRUNCATED_PACKET;
        };
    }

    private void receiveControl(long nowPs, Port port, Frame frame) {
        long destination = Fields.destinationMac(frame);
        if (Tags.isTagged(frame)
                || (destination != MacControl.DESTINATION && destination != mac)
                || !Fields.wrap(control, frame, Ethernet.LENGTH)
                || (control.opcode() != MacControl.PFC && control.opcode() != MacControl.PAUSE)) {
            chassis.drop(nowPs, port.index, frame, DropReason.BAD_CONTROL);
            return;
        }
        port.counters.add(PortCounter.RX_PAUSE_CTRL_PHY, 1);
        if (!port.flowControl.onPause(nowPs, control)) {
            port.counters.add(PortCounter.RX_PAUSE_IGNORED, 1);
        }
        chassis.consume(nowPs, port.index, frame);
    }

    private void countTransport(PortCounters counters, Frame frame) {
        if (Fields.isRoce(frame)) {
            counters.add(PortCounter.RX_ROCE_PACKETS, 1);
            Integrity verdict = integrity.judge(frame);
            if (verdict != Integrity.GOOD) {
                counters.add(
                        verdict == Integrity.BAD ? PortCounter.RX_ICRC_ENCAPSULATED : PortCounter.RX_ICRC_NOT_CHECKED,
                        1);
            }
        } else if (frame.layout().has(Transport.UET)) {
            counters.add(PortCounter.RX_UET_PACKETS, 1);
        } else if (!frame.layout().isSound()) {
            counters.add(PortCounter.RX_MALFORMED_TRANSPORT, 1);
        }
    }

    private static void classify(long nowPs, Port port, Frame frame) {
        if (port.classifier.remark(frame)) {
            port.counters.add(PortCounter.RX_REMARKED, 1);
        }
        int priority = port.classifier.priority(frame);
        frame.priority(priority);
        port.counters.add(PriorityCounter.RX_PACKETS, priority, 1);
        port.counters.add(PriorityCounter.RX_BYTES, priority, frame.wireLength());
        if (port.isLossless(frame)) {
            port.flowControl.onArrival(nowPs, frame);
        }
    }
}
