package io.sluice.engine.switching;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.InternetChecksum;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.engine.Decision;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.TrimConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Tags;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.path.PathTags;

/**
 * Ultra Ethernet's packet trimming. It rewrites the DSCP and the IP length, and leaves the ECN bits and the UDP length
 * as they were.
 */
final class Trimmer {
    private final TrimConfig config;
    private final QosConfig qos;
    private final Chassis chassis;
    private final long trimmableMask;
    private final Ipv4 ipv4 = new Ipv4();
    private final Ipv6 ipv6 = new Ipv6();

    Trimmer(TrimConfig config, QosConfig qos, Chassis chassis) {
        this.config = config;
        this.qos = qos;
        this.chassis = chassis;
        long trimmed = 1L << config.trimmedDscp() | 1L << config.lastHopDscp();
        trimmableMask =
                config.trimmableDscps().stream().mapToLong(dscp -> 1L << dscp).sum() & ~trimmed;
    }

    boolean canTrim(Frame frame) {
        return frame.layout().has(Transport.UET)
                && (trimmableMask & 1L << TrafficClass.dscp(Fields.trafficClass(frame))) != 0;
    }

    /** Takes the frame, and returns what is left of it, in its new priority. */
    Frame trim(long nowPs, Frame frame, Port port) {
        Frame rest = cut(frame, port.lastHop);
        port.counters.add(PortCounter.TX_TRIMMED, 1);
        chassis.decide(nowPs, Decision.TRIM, port.index, rest, rest.wireLength());
        return rest;
    }

    /** The same, without counting it. */
    Frame cut(Frame frame, boolean lastHop) {
        FrameLayout layout = frame.layout();
        int end = Math.min(layout.end(), layout.transportOffset() + config.keepBytes());
        int dscp = lastHop ? config.lastHopDscp() : config.trimmedDscp();
        Fields.setTrafficClass(frame, TrafficClass.of(dscp, TrafficClass.ecn(Fields.trafficClass(frame))));
        setPacketLength(frame, end - layout.networkOffset());
        frame.priority(qos.dscpToPriority().get(dscp));
        if (Tags.isTagged(frame)) {
            Tags.setPcp(frame, frame.priority());
        }
        PathTags.freeze(frame);
        return chassis.shrink(frame, end);
    }

    private void setPacketLength(Frame frame, int length) {
        int network = frame.layout().networkOffset();
        if (Fields.isIpv4(frame)) {
            Fields.wrap(ipv4, frame, network);
            // Adjusted, not recomputed, so that a wrong checksum stays wrong.
            ipv4.checksum(InternetChecksum.update(ipv4.checksum(), ipv4.totalLength(), length))
                    .totalLength(length);
        } else {
            Fields.wrap(ipv6, frame, network);
            ipv6.payloadLength(length - Ipv6.LENGTH);
        }
    }
}
