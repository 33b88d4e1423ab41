package io.sluice.tools.demo;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.uet.NackCode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.ReturnCode;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesResponse;
import io.sluice.codec.uet.SesResponseHeader;
import io.sluice.codec.uet.SesStandardRequest;
import io.sluice.codec.uet.UetCrc;
import io.sluice.engine.config.TrimConfig;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import java.util.BitSet;
import org.agrona.MutableDirectBuffer;

/** Takes RUD writes in any order, acknowledges each, and answers a trimmed one with a NACK. */
final class UetSink implements Sink {
    private static final int CONTROL = TrafficClass.of(46, TrafficClass.NOT_ECT);

    private final Flow flow;
    private final Envelope envelope;
    private final FrameBuilder builder = new FrameBuilder();
    private final UetCrc crc = new UetCrc();
    private final PdsRequest request = new PdsRequest();
    private final SesStandardRequest write = new SesStandardRequest();
    private final PdsAck ack = new PdsAck();
    private final PdsNack nack = new PdsNack();
    private final SesResponse response = new SesResponse();
    private final BitSet arrived = new BitSet();

    UetSink(Flow flow) {
        this.flow = flow;
        envelope = flow.toSender(CONTROL);
    }

    @Override
    public int onFrame(Frame frame, MutableDirectBuffer out) {
        int at = frame.layout().rdmaOffset();
        if (frame.layout().transport() != Transport.UET || !Fields.wrap(request, frame, at)) {
            return 0;
        }
        int trafficClass = Fields.trafficClass(frame);
        boolean marked = TrafficClass.ecn(trafficClass) == TrafficClass.CE;
        // A trimmed packet is known by its DSCP alone.
        if (TrafficClass.dscp(trafficClass) == TrimConfig.DEFAULT.lastHopDscp()) {
            return refuse(marked, out);
        }
        if (!crc.verify(frame.buffer(), frame.offset(), frame.layout())
                || !Fields.wrap(write, frame, at + request.length())) {
            return 0;
        }
        arrived.set(request.psn() - flow.startPsn());
        return acknowledge(marked, out);
    }

    @Override
    public long deliveredBytes() {
        return (long) arrived.nextClearBit(0) * Flow.PAYLOAD_BYTES;
    }

    private int acknowledge(boolean marked, MutableDirectBuffer out) {
        int cumulativePsn = flow.startPsn() + arrived.nextClearBit(0) - 1;
        builder.uet(out, 0, envelope, Pds.ACK, Ses.RESPONSE, 0, true)
                .pds(ack)
                .marked(marked)
                .retransmission(request.retransmission())
                .cumulativePsn(cumulativePsn)
                .ackPsnOffset(request.psn() - cumulativePsn)
                .sourcePdc(flow.receiverId())
                .destinationPdc(flow.senderId());
        builder.ses(response)
                .opcode(SesResponseHeader.DEFAULT_RESPONSE)
                .returnCode(ReturnCode.OK)
                .messageId(write.messageId())
                .modifiedLength(write.requestLength());
        return builder.finish();
    }

    private int refuse(boolean marked, MutableDirectBuffer out) {
        builder.uet(out, 0, envelope, Pds.NACK, Ses.NONE, 0, true)
                .pds(nack)
                .code(NackCode.TRIMMED_LAST_HOP)
                .marked(marked)
                .retransmission(request.retransmission())
                .psn(request.psn())
                .sourcePdc(arrived.isEmpty() ? 0 : flow.receiverId())
                .destinationPdc(flow.senderId());
        return builder.finish();
    }
}
