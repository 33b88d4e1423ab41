package io.sluice.tools.nic.conform;

import io.sluice.codec.Header;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.InternetChecksum;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicAckEth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Reth;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.offload.Packet;
import io.sluice.engine.offload.Stage;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;

/** A stage that breaks a NIC in one way. It shows each RoCE packet to a fault, and then mends the ICRC. */
final class Saboteur implements Stage {
    private final Consumer<Saboteur> fault;
    private final Set<List<Object>> seen = new HashSet<>();
    private Packet packet;
    private boolean passes;
    private boolean mends;

    Rig rig;
    boolean isRepeat;
    byte[] kept;

    Saboteur(Consumer<Saboteur> fault) {
        this.fault = fault;
    }

    @Override
    public boolean onPacket(Packet shown) {
        if (!shown.layout().has(Transport.ROCE)) {
            return true;
        }
        packet = shown;
        passes = true;
        mends = new Icrc().verify(packet.buffer(), packet.offset(), packet.layout());
        isRepeat = !seen.add(List.of(packet.isOutbound(), bth().opcode(), bth().destinationQp(), bth().psn()));
        fault.accept(this);
        if (mends) {
            new Icrc().store(packet.buffer(), packet.offset(), packet.layout());
        }
        packet.changed();
        return passes;
    }

    boolean sends(int opcode) {
        return packet.isOutbound() && bth().opcode() == opcode;
    }

    boolean gets(int opcode) {
        return !packet.isOutbound() && bth().opcode() == opcode;
    }

    boolean sendsAck() {
        return sends(Opcode.ACKNOWLEDGE) && aeth().kind() == Aeth.KIND_ACK;
    }

    boolean sendsNak(int syndrome) {
        return sends(Opcode.ACKNOWLEDGE) && aeth().syndrome() == syndrome;
    }

    boolean getsMarked() {
        int trafficClass = TrafficClass.get(packet.buffer(), packet.offset(), packet.layout());
        return !packet.isOutbound() && TrafficClass.ecn(trafficClass) == TrafficClass.CE;
    }

    Bth bth() {
        return view(new Bth(), 0);
    }

    Aeth aeth() {
        return view(new Aeth(), Bth.LENGTH);
    }

    Reth reth() {
        return view(new Reth(), Bth.LENGTH);
    }

    AtomicAckEth atomicAck() {
        return view(new AtomicAckEth(), Bth.LENGTH + Aeth.LENGTH);
    }

    /** The offset counts from the BTH. */
    <H extends Header> H view(H header, int offset) {
        header.wrap(
                packet.buffer(),
                packet.offset() + packet.layout().rdmaOffset() + offset,
                packet.offset() + packet.length());
        return header;
    }

    void drop() {
        passes = false;
    }

    void mendsIcrc(boolean value) {
        mends = value;
    }

    void flipPayload() {
        int at = packet.offset() + packet.layout().rdmaOffset() + Opcode.headerLength(bth().opcode());
        packet.buffer().putByte(at, (byte) (packet.buffer().getByte(at) ^ 0x10));
    }

    /** Stores the payload of a WRITE First, behind the transport's back. */
    void store() {
        int at = packet.offset() + packet.layout().rdmaOffset() + Opcode.headerLength(bth().opcode());
        rig.region.write(reth().virtualAddress() - rig.region.address(), packet.buffer(), at, rig.mtu);
    }

    byte[] copy() {
        var bytes = new byte[packet.length()];
        packet.buffer().getBytes(packet.offset(), bytes);
        return bytes;
    }

    /** Sends a response over IPv4, with this syndrome, a moment later. */
    void sendLater(byte[] frame, int syndrome) {
        var buffer = new UnsafeBuffer(frame);
        var layout = new FrameLayout();
        layout.parse(buffer, 0, frame.length, frame.length);
        buffer.putByte(layout.rdmaOffset() + Bth.LENGTH, (byte) syndrome);
        new Icrc().store(buffer, 0, layout);
        var nic = rig.device.nic();
        nic.createTimer(_ -> nic.sendFrame(buffer, 0, frame.length)).set(nic.nowPs() + Picos.NANOSECOND);
    }

    /** Sends it without its pad, over IPv4. */
    void unpad() {
        int pad = bth().padCount();
        bth().padCount(0);
        var frame = new UnsafeBuffer(Arrays.copyOf(copy(), packet.length() - pad));
        var ip = new Ipv4();
        ip.wrap(frame, packet.layout().networkOffset(), frame.capacity());
        ip.checksum(InternetChecksum.update(ip.checksum(), ip.totalLength(), ip.totalLength() - pad))
                .totalLength(ip.totalLength() - pad);
        var udp = new Udp();
        udp.wrap(frame, packet.layout().transportOffset(), frame.capacity());
        udp.datagramLength(udp.datagramLength() - pad);
        sendLater(frame.byteArray(), aeth().syndrome());
        drop();
    }
}
