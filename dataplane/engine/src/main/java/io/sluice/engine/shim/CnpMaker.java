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
    private final Chassis chassis;
    private final int port;
    private final QosConfig qos;
    private final FrameBuilder builder = new FrameBuilder();
    private final Bth bth = new Bth();

    CnpMaker(PortContext context) {
        chassis = context.chassis();
        port = context.index();
        qos = context.switchConfig().qos();
    }

    /** Notes the way back to a marked frame's sender, because its CNP may be due only after the frame has gone. */
    void address(ShimFlow flow, Frame marked) {
        Envelope back = flow.replyTo
                .macs(/* source= */ Fields.destinationMac(marked), /* destination= */ Fields.sourceMac(marked))
                .trafficClass(TrafficClass.of(qos.cnpDscp(), TrafficClass.ECT_0))
                .sourcePort(Fields.ports(marked) >>> Short.SIZE)
                .untagged();
        if (Tags.isTagged(marked)) {
            back.vlan(Tags.vlan(marked), qos.cnpPcp());
        }
        if (Fields.isIpv4(marked)) {
            back.ipv4((int) Fields.destinationLow(marked), (int) Fields.sourceLow(marked));
        } else {
            back.ipv6(
                    Fields.destinationHigh(marked),
                    Fields.destinationLow(marked),
                    Fields.sourceHigh(marked),
                    Fields.sourceLow(marked));
        }
        Fields.wrap(bth, marked, marked.layout().rdmaOffset());
        flow.partitionKey = bth.partitionKey();
    }

    @Nullable
    Frame make(ShimFlow flow) {
        Frame cnp = chassis.make(port, flow.replyTo.length() + Cnp.LENGTH);
        if (cnp != null) {
            builder.roce(cnp.buffer(), cnp.offset(), flow.replyTo, Opcode.CNP, 0)
                    .becn(true)
                    .partitionKey(flow.partitionKey)
                    .destinationQp(flow.sourceQp());
            builder.finish();
            cnp.integrity(Integrity.GOOD);
        }
        return cnp;
    }
}
