package io.sluice.engine.nic.roce;

import io.sluice.codec.Header;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicAckEth;
import io.sluice.codec.roce.AtomicEth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Deth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.ImmDt;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.codec.roce.Reth;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.verbs.MemoryRegion;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The packet that is being acted on. A NIC has one of these, and points it at each frame in turn. */
final class Arrival {
    private final Bth bth = new Bth();
    private final Reth reth = new Reth();
    private final Aeth aeth = new Aeth();
    private final Deth deth = new Deth();
    private final ImmDt immediate = new ImmDt();
    private final AtomicEth atomic = new AtomicEth();
    private final AtomicAckEth atomicAck = new AtomicAckEth();
    private @Nullable Frame frame;
    private int opcode;
    private int payloadOffset;
    private int payloadLength;
    private boolean marked;

    Arrival wrap(Frame roce) {
        frame = roce;
        FrameLayout layout = roce.layout();
        Fields.wrap(bth, roce, layout.rdmaOffset());
        opcode = Fields.opcode(roce);
        payloadOffset = layout.rdmaOffset() + Opcode.headerLength(opcode);
        payloadLength = layout.end() - Icrc.LENGTH - bth.padCount() - payloadOffset;
        marked = layout.isIp() && TrafficClass.ecn(Fields.trafficClass(roce)) == TrafficClass.CE;
        return this;
    }

    /** Whether its headers are all at hand, and of the one version that there is. */
    boolean isSound() {
        return frame().length() >= payloadOffset && bth.version() == 0;
    }

    Frame frame() {
        return Objects.requireNonNull(frame);
    }

    int opcode() {
        return opcode;
    }

    int operation() {
        return Opcode.operation(opcode);
    }

    int destinationQp() {
        return Fields.destinationQp(frame());
    }

    int partitionKey() {
        return bth.partitionKey();
    }

    /** Its PSN as a sequence number that does not wrap: the one nearest to this. */
    long sequenceNear(long sequence) {
        return sequence + Psn.distance((int) sequence, Fields.psn(frame()));
    }

    boolean asksForAck() {
        return bth.ackRequest();
    }

    /** Whether it arrived marked CE. */
    boolean isMarked() {
        return marked;
    }

    boolean echoesMark() {
        return bth.becn();
    }

    /** Whether a sequence NAK names, in place of the MSN, a packet that the responder holds. */
    boolean isSelective() {
        return (bth.reservedAfterAckRequest() & Framer.SELECTIVE) != 0;
    }

    int payloadLength() {
        return payloadLength;
    }

    /** Whether the pad brings the payload to whole words. */
    boolean isPadded() {
        return bth.padCount() == Bth.padFor(payloadLength);
    }

    /** Copies the payload to a range that the region holds, unless only the headers travelled. */
    void copyTo(MemoryRegion region, long offset) {
        Frame from = frame();
        if (from.length() >= payloadOffset + payloadLength) {
            region.write(offset, from.buffer(), from.offset() + payloadOffset, payloadLength);
        }
    }

    boolean hasImmediate() {
        return Opcode.immDtOffset(opcode) != Opcode.ABSENT;
    }

    int immediate() {
        return view(immediate, Opcode.immDtOffset(opcode)).data();
    }

    Reth reth() {
        return view(reth, Opcode.rethOffset(opcode));
    }

    Aeth aeth() {
        return view(aeth, Opcode.aethOffset(opcode));
    }

    Deth deth() {
        return view(deth, Opcode.dethOffset(opcode));
    }

    AtomicEth atomic() {
        return view(atomic, Opcode.atomicEthOffset(opcode));
    }

    AtomicAckEth atomicAck() {
        return view(atomicAck, Opcode.atomicAckEthOffset(opcode));
    }

    private <H extends Header> H view(H header, int offset) {
        header.wrap(bth.buffer(), bth.offset() + offset, bth.limit());
        return header;
    }
}
