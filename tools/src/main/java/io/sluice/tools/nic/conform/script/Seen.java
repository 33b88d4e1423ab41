package io.sluice.tools.nic.conform.script;

import io.sluice.codec.Header;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicAckEth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Reth;
import java.util.Arrays;
import java.util.Locale;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A frame of a case's transcript. The accessors of a header may be used only if the frame has it. */
public final class Seen {
    private final int number;
    private final long timePs;
    private final boolean fromEndpoint;
    private final byte[] bytes;
    private final UnsafeBuffer buffer;
    private final FrameLayout layout = new FrameLayout();

    Seen(int number, long timePs, boolean fromEndpoint, byte[] bytes) {
        this.number = number;
        this.timePs = timePs;
        this.fromEndpoint = fromEndpoint;
        this.bytes = bytes;
        buffer = new UnsafeBuffer(bytes);
        layout.parse(buffer, 0, bytes.length, bytes.length);
    }

    public int number() {
        return number;
    }

    public long timePs() {
        return timePs;
    }

    public boolean isFromEndpoint() {
        return fromEndpoint;
    }

    public DirectBuffer frame() {
        return buffer;
    }

    /** False if it is too short for its headers. */
    boolean isWhole() {
        return layout.has(Transport.ROCE);
    }

    boolean hasRightIcrc() {
        return new Icrc().verify(buffer, 0, layout);
    }

    /** From the BTH through the ICRC. */
    int packetLength() {
        return layout.end() - layout.rdmaOffset();
    }

    Bth bth() {
        return view(new Bth(), 0);
    }

    int opcode() {
        return bth().opcode();
    }

    int psn() {
        return bth().psn();
    }

    Reth reth() {
        return view(new Reth(), Opcode.rethOffset(opcode()));
    }

    Aeth aeth() {
        return view(new Aeth(), Opcode.aethOffset(opcode()));
    }

    long original() {
        return view(new AtomicAckEth(), Opcode.atomicAckEthOffset(opcode())).original();
    }

    byte[] payload() {
        return upToPad(Opcode.headerLength(opcode()));
    }

    /** Whether they differ in no more than the BTH's flags and the pad. */
    boolean isSameAs(Seen other) {
        return opcode() == other.opcode() && Arrays.equals(upToPad(Bth.LENGTH), other.upToPad(Bth.LENGTH));
    }

    boolean isAck() {
        return opcode() == Opcode.ACKNOWLEDGE && aeth().kind() == Aeth.KIND_ACK;
    }

    /** Whether it has an AETH that is not an ACK's. */
    boolean refuses() {
        return Opcode.aethOffset(opcode()) != Opcode.ABSENT && aeth().kind() != Aeth.KIND_ACK;
    }

    boolean isNak(int code) {
        return opcode() == Opcode.ACKNOWLEDGE && aeth().kind() == Aeth.KIND_NAK && aeth().code() == code;
    }

    /** Such as "RC WRITE Only (PSN 5)". */
    @Override
    public String toString() {
        if (!isWhole()) {
            return "a packet";
        }
        String name = Opcode.name(opcode());
        if (isAck()) {
            name = "ACK";
        } else if (refuses()) {
            String kind = aeth().kind() == Aeth.KIND_RNR_NAK ? "RNR NAK" : "NAK";
            name = String.format(Locale.ROOT, "%s 0x%02x", kind, aeth().syndrome());
        }
        return name + " (PSN " + psn() + ")";
    }

    private byte[] upToPad(int from) {
        return Arrays.copyOfRange(bytes, layout.rdmaOffset() + from, layout.end() - Icrc.LENGTH - bth().padCount());
    }

    private <H extends Header> H view(H header, int at) {
        header.wrap(buffer, layout.rdmaOffset() + at, layout.end());
        return header;
    }
}
