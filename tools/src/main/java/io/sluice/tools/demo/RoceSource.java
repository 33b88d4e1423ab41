package io.sluice.tools.demo;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import org.agrona.MutableDirectBuffer;

/** Sends RC WRITEs within a fixed window, and goes back N on a NAK or a timeout. */
final class RoceSource implements Source {
    static final int TRAFFIC_CLASS = TrafficClass.of(26, TrafficClass.ECT_0);
    static final int WINDOW_PACKETS = 96;

    private static final int MESSAGE_PACKETS = 64;
    private static final int PACKETS_PER_ACK = 4;

    private final Flow flow;
    private final Envelope envelope;
    private final FrameBuilder builder = new FrameBuilder();
    private final Bth bth = new Bth();
    private final Aeth aeth = new Aeth();

    // Packets count from 0 at the start PSN.
    private int acknowledged;
    private int next;
    private int firstUnsent;
    private long progressPs;
    private long resent;

    RoceSource(Flow flow) {
        this.flow = flow;
        envelope = flow.toReceiver(TRAFFIC_CLASS);
    }

    @Override
    public int next(long nowPs, MutableDirectBuffer out) {
        if (next == acknowledged || nowPs - progressPs > TIMEOUT_PS) {
            next = acknowledged;
            progressPs = nowPs;
        }
        if (next - acknowledged >= WINDOW_PACKETS) {
            return 0;
        }
        resent += next < firstUnsent ? 1 : 0;
        firstUnsent = Math.max(firstUnsent, next + 1);
        return write(next++, out);
    }

    @Override
    public void onFrame(long nowPs, Frame frame) {
        int at = frame.layout().rdmaOffset();
        if (!Fields.isRoce(frame)
                || !Fields.wrap(bth, frame, at)
                || bth.opcode() != (Opcode.RC | Opcode.ACKNOWLEDGE)
                || bth.destinationQp() != flow.senderId()
                || !Fields.wrap(aeth, frame, at + Bth.LENGTH)) {
            return;
        }
        // An ACK names the last packet that arrived, and a NAK the first that did not.
        boolean nak = aeth.kind() == Aeth.KIND_NAK;
        int arrived = Psn.distance(flow.startPsn(), bth.psn()) + (nak ? 0 : 1);
        if (nak ? arrived >= acknowledged : arrived > acknowledged) {
            acknowledged = arrived;
            next = nak ? arrived : Math.max(next, arrived);
            progressPs = nowPs;
        }
    }

    @Override
    public long resent() {
        return resent;
    }

    private int write(int packet, MutableDirectBuffer out) {
        int place = packet % MESSAGE_PACKETS;
        int operation = place == 0
                ? Opcode.WRITE_FIRST
                : place == MESSAGE_PACKETS - 1 ? Opcode.WRITE_LAST : Opcode.WRITE_MIDDLE;
        builder.roce(out, 0, envelope, Opcode.RC | operation, Flow.PAYLOAD_BYTES)
                .destinationQp(flow.receiverId())
                .psn(Psn.add(flow.startPsn(), packet))
                .ackRequest((packet + 1) % PACKETS_PER_ACK == 0);
        if (place == 0) {
            builder.reth()
                    .virtualAddress((long) flow.sender() << 32)
                    .remoteKey(flow.receiverId())
                    .dmaLength(MESSAGE_PACKETS * Flow.PAYLOAD_BYTES);
        }
        out.setMemory(builder.payloadOffset(), Flow.PAYLOAD_BYTES, (byte) ('0' + flow.sender()));
        return builder.finish();
    }
}
