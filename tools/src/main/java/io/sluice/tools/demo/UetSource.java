package io.sluice.tools.demo;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesStandardRequest;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import java.util.BitSet;
import org.agrona.MutableDirectBuffer;

/**
 * Sends one-packet RUD writes, and sends a trimmed one again. Its window is not NSCC's: it loses a packet at each trim,
 * and gains one each round trip.
 */
final class UetSource implements Source {
    private static final int TRIMMABLE = TrafficClass.of(0, TrafficClass.ECT_0);
    private static final int MOST_WINDOW_PACKETS = RoceSource.WINDOW_PACKETS;

    private final Flow flow;
    private final Envelope envelope;
    private final FrameBuilder builder = new FrameBuilder();
    private final PdsRequest request = new PdsRequest();
    private final SesStandardRequest write = new SesStandardRequest();
    private final PdsAck ack = new PdsAck();
    private final PdsNack nack = new PdsNack();

    // Packets count from 0 at the start PSN.
    private final BitSet acknowledged = new BitSet();
    private final BitSet inFlight = new BitSet();
    private final BitSet toResend = new BitSet();
    private int firstUnsent;
    private double window = MOST_WINDOW_PACKETS;
    private long progressPs;
    private long resent;

    UetSource(Flow flow) {
        this.flow = flow;
        envelope = flow.toReceiver(TRIMMABLE);
    }

    @Override
    public int next(long nowPs, MutableDirectBuffer out) {
        if (inFlight.isEmpty() || nowPs - progressPs > TIMEOUT_PS) {
            toResend.or(inFlight);
            inFlight.clear();
            progressPs = nowPs;
        }
        if (inFlight.cardinality() >= window) {
            return 0;
        }
        boolean again = !toResend.isEmpty();
        int packet = again ? toResend.nextSetBit(0) : firstUnsent++;
        toResend.clear(packet);
        inFlight.set(packet);
        resent += again ? 1 : 0;
        return write(packet, again, out);
    }

    @Override
    public void onFrame(long nowPs, Frame frame) {
        if (frame.layout().transport() != Transport.UET) {
            return;
        }
        int at = frame.layout().rdmaOffset();
        int type = Pds.type(frame.buffer(), frame.offset() + at);
        if (type == Pds.ACK && Fields.wrap(ack, frame, at) && ack.destinationPdc() == flow.senderId()) {
            int packet = ack.cumulativePsn() + ack.ackPsnOffset() - flow.startPsn();
            acknowledged.set(packet);
            inFlight.clear(packet);
            toResend.clear(packet);
            window = Math.min(MOST_WINDOW_PACKETS, window + 1 / window);
            progressPs = nowPs;
        } else if (type == Pds.NACK && Fields.wrap(nack, frame, at) && nack.destinationPdc() == flow.senderId()) {
            int packet = nack.psn() - flow.startPsn();
            inFlight.clear(packet);
            toResend.set(packet, !acknowledged.get(packet));
            window = Math.max(1, window - 1);
            progressPs = nowPs;
        }
    }

    @Override
    public long resent() {
        return resent;
    }

    private int write(int packet, boolean again, MutableDirectBuffer out) {
        builder.uet(out, 0, envelope, Pds.RUD_REQUEST, Ses.STANDARD_REQUEST, Flow.PAYLOAD_BYTES, true)
                .pds(request)
                .retransmission(again)
                .ackRequest(true)
                .psn(flow.startPsn() + packet)
                .clearPsnOffset(acknowledged.nextClearBit(0) - 1 - packet)
                .sourcePdc(flow.senderId());
        // The first ACK opens the PDC.
        if (acknowledged.isEmpty()) {
            request.syn(true).startPsnOffset(packet);
        } else {
            request.destinationPdc(flow.receiverId());
        }
        builder.ses(write)
                .opcode(Ses.WRITE)
                .startOfMessage(true)
                .endOfMessage(true)
                .messageId(packet % 0xFFFF + 1)
                .bufferOffset((long) packet * Flow.PAYLOAD_BYTES)
                .initiator(flow.sender())
                .requestLength(Flow.PAYLOAD_BYTES);
        out.setMemory(builder.payloadOffset(), Flow.PAYLOAD_BYTES, (byte) ('0' + flow.sender()));
        return builder.finish();
    }
}
