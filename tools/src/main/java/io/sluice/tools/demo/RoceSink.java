package io.sluice.tools.demo;

import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import org.agrona.MutableDirectBuffer;

/** Takes RC WRITEs in order only, acknowledges when asked, and sends one NAK for each gap. */
final class RoceSink implements Sink {
    private final Flow flow;
    private final Envelope envelope;
    private final FrameBuilder builder = new FrameBuilder();
    private final Bth bth = new Bth();

    private int expectedPsn;
    private int messages;
    private boolean gapReported;
    private long deliveredBytes;

    RoceSink(Flow flow) {
        this.flow = flow;
        envelope = flow.toSender(RoceSource.TRAFFIC_CLASS);
        expectedPsn = flow.startPsn();
    }

    @Override
    public int onFrame(Frame frame, MutableDirectBuffer out) {
        int at = frame.layout().rdmaOffset();
        // The NIC has checked the ICRC.
        if (frame.integrity() != Integrity.GOOD
                || !Fields.wrap(bth, frame, at)
                || bth.destinationQp() != flow.receiverId()) {
            return 0;
        }
        if (Psn.isAfter(bth.psn(), expectedPsn)) {
            boolean report = !gapReported;
            gapReported = true;
            return report ? answer(expectedPsn, Aeth.KIND_NAK, Aeth.NAK_SEQUENCE_ERROR, out) : 0;
        }
        if (bth.psn() == expectedPsn) {
            expectedPsn = Psn.next(expectedPsn);
            gapReported = false;
            messages += Opcode.endsMessage(bth.opcode()) ? 1 : 0;
            deliveredBytes += bth.payloadLength(frame.layout().end() - at);
        }
        return bth.ackRequest() ? answer(Psn.add(expectedPsn, -1), Aeth.KIND_ACK, Aeth.NO_CREDIT_INFORMATION, out) : 0;
    }

    @Override
    public long deliveredBytes() {
        return deliveredBytes;
    }

    private int answer(int psn, int kind, int code, MutableDirectBuffer out) {
        builder.roce(out, 0, envelope, Opcode.RC | Opcode.ACKNOWLEDGE, 0)
                .destinationQp(flow.senderId())
                .psn(psn);
        builder.aeth().kind(kind).code(code).msn(messages);
        return builder.finish();
    }
}
