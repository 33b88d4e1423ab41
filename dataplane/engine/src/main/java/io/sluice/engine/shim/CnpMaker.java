package io.sluice.engine.shim;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Cnp;
import io.sluice.codec.roce.Opcode;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.Tags;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.port.PortContext;
import org.jspecify.annotations.Nullable;

/** Builds the CNP that a host's NIC would send for a marked packet. */
final class CnpMaker {
    private static final int UNTAGGED = -1;

    private final Chassis chassis;
    private final int port;
    private final QosConfig qos;
    private final FrameBuilder builder = new FrameBuilder();
    private final Envelope envelope = new Envelope();
    private final Bth bth = new Bth();

    CnpMaker(PortContext context) {
        chassis = context.chassis();
        port = context.index();
        qos = context.switchConfig().qos();
    }

    /** Notes the way back to a marked frame's sender. */
    void address(ShimFlow flow, Frame marked) {
        flow.hostMac = Fields.destinationMac(marked);
        flow.senderMac = Fields.sourceMac(marked);
        flow.vlan = Tags.isTagged(marked) ? Tags.vlan(marked) : UNTAGGED;
        flow.markedSourcePort = Fields.ports(marked) >>> Short.SIZE;
        Fields.wrap(bth, marked, marked.layout().rdmaOffset());
        flow.partitionKey = bth.partitionKey();
    }

    @Nullable
    Frame make(ShimFlow flow) {
        flow.addressReply(envelope.untagged());
        envelope.macs(flow.hostMac, flow.senderMac)
                .trafficClass(TrafficClass.of(qos.cnpDscp(), TrafficClass.ECT_0))
                .sourcePort(flow.markedSourcePort);
        if (flow.vlan != UNTAGGED) {
            envelope.vlan(flow.vlan, qos.cnpPcp());
        }
        Frame cnp = chassis.make(port, envelope.length() + Cnp.LENGTH);
        if (cnp != null) {
            builder.roce(cnp.buffer(), cnp.offset(), envelope, Opcode.CNP, 0)
                    .becn(true)
                    .partitionKey(flow.partitionKey)
                    .destinationQp(flow.sourceQp());
            builder.finish();
            cnp.parse().integrity(Integrity.GOOD);
        }
        return cnp;
    }
}
