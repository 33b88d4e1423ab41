package io.sluice.engine.switching;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.Header;
import io.sluice.codec.ethernet.Arp;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.MacAddress;
import io.sluice.codec.ethernet.MacControl;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.engine.frame.Frame;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;

/** The bytes of a frame, compared by value. Host n has the MAC address 02:00:00:00:nn:nn and the address 10.0.n.2. */
final class Packet {
    private final byte[] bytes;
    private final UnsafeBuffer buffer;
    private final FrameLayout layout = new FrameLayout();

    Packet(byte[] bytes) {
        this.bytes = bytes.clone();
        buffer = new UnsafeBuffer(this.bytes);
        layout.parse(buffer, 0, bytes.length, bytes.length);
    }

    static Packet of(Frame frame) {
        byte[] bytes = new byte[frame.length()];
        frame.buffer().getBytes(frame.offset(), bytes);
        return new Packet(bytes);
    }

    static long mac(int host) {
        return 0x0200_0000_0000L + host;
    }

    static IpAddress ip(int host, boolean ipv6) {
        return ipv6 ? new IpAddress(0x2001_0db8_0000_0000L + host, 2) : IpAddress.ofIpv4(0x0A00_0002 + (host << 8));
    }

    /** An RC WRITE Middle of 1,058 bytes, with DSCP 26 and ECT(0). */
    static Builder write(int from, int to) {
        return new Builder(from, to);
    }

    static Builder ack(int from, int to) {
        return write(from, to).opcode(Opcode.ACKNOWLEDGE).payload(0);
    }

    static Packet pfc(int priority, int quanta) {
        var buffer = new UnsafeBuffer(new byte[60]);
        new MacControl().writePfcFrame(buffer, 0, mac(99)).pause(priority, quanta);
        return new Packet(buffer.byteArray());
    }

    static Packet pause(int quanta) {
        var buffer = new UnsafeBuffer(new byte[60]);
        new MacControl().writePauseFrame(buffer, 0, mac(99), quanta);
        return new Packet(buffer.byteArray());
    }

    static Packet arp(int host, int operation, IpAddress target) {
        var buffer = new UnsafeBuffer(new byte[60]);
        var ethernet = new Ethernet();
        ethernet.wrap(buffer, 0, 60);
        ethernet.destination(MacAddress.BROADCAST).source(mac(host)).etherType(Ethernet.TYPE_ARP);
        var arp = new Arp();
        arp.wrap(buffer, 14, 60);
        arp.ethernetIpv4()
                .operation(operation)
                .senderMac(mac(host))
                .senderIp(ip(host, false).ipv4())
                .targetIp(target.ipv4());
        return new Packet(buffer.byteArray());
    }

    byte[] bytes() {
        return bytes.clone();
    }

    Packet with(int offset, int value) {
        byte[] changed = bytes();
        changed[offset] = (byte) value;
        return new Packet(changed);
    }

    Packet cut(int length) {
        return new Packet(Arrays.copyOf(bytes, length));
    }

    int length() {
        return bytes.length;
    }

    FrameLayout layout() {
        return layout;
    }

    <H extends Header> H view(H header, int offset) {
        assertThat(header.wrap(buffer, offset, bytes.length)).isTrue();
        return header;
    }

    boolean isRoce() {
        return layout.transport() == Transport.ROCE;
    }

    boolean isCnp() {
        return isRoce() && bth().opcode() == Opcode.CNP;
    }

    boolean isPause() {
        return layout.network() == Network.MAC_CONTROL;
    }

    Bth bth() {
        return view(new Bth(), layout.rdmaOffset());
    }

    int psn() {
        return bth().psn();
    }

    int qp() {
        return bth().destinationQp();
    }

    long sourceMac() {
        return MacAddress.get(buffer, 6);
    }

    int dscp() {
        return TrafficClass.get(buffer, 0, layout) >> 2;
    }

    int ecn() {
        return TrafficClass.get(buffer, 0, layout) & 3;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Packet packet && Arrays.equals(bytes, packet.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return bytes.length + " bytes " + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 70));
    }

    static final class Builder {
        private static final FrameBuilder BUILDER = new FrameBuilder();

        private final int from;
        private final int to;
        private final Envelope envelope = new Envelope().trafficClass(106);
        private int opcode = Opcode.WRITE_MIDDLE;
        private int payload = 1000;
        private int qp = 17;
        private int psn;
        private boolean uet;

        private Builder(int from, int to) {
            this.from = from;
            this.to = to;
            envelope.macs(mac(from), mac(to)).ip(ip(from, false), ip(to, false)).sourcePort(0xC000 + from);
        }

        Builder envelope(Consumer<Envelope> change) {
            change.accept(envelope);
            return this;
        }

        Builder ipv6(boolean ipv6) {
            return envelope(each -> each.ip(ip(from, ipv6), ip(to, ipv6)));
        }

        Builder via(long routerMac) {
            return envelope(each -> each.macs(mac(from), routerMac));
        }

        Builder vlan(int id, int pcp) {
            return envelope(each -> each.vlan(id, pcp));
        }

        Builder tos(int dscp, int ecn) {
            return envelope(each -> each.trafficClass(TrafficClass.of(dscp, ecn)));
        }

        Builder opcode(int value) {
            opcode = value;
            return this;
        }

        Builder payload(int bytes) {
            payload = bytes;
            return this;
        }

        Builder qp(int value) {
            qp = value;
            return this;
        }

        Builder psn(int value) {
            psn = value;
            return this;
        }

        Builder uet() {
            uet = true;
            return this;
        }

        Packet build() {
            var buffer = new UnsafeBuffer(new byte[payload + 200]);
            if (uet) {
                BUILDER.uet(buffer, 0, envelope, 2, 3, payload, true)
                        .pds(new PdsRequest())
                        .psn(psn);
            } else {
                BUILDER.roce(buffer, 0, envelope, opcode, payload)
                        .destinationQp(qp)
                        .psn(psn);
            }
            return new Packet(Arrays.copyOf(buffer.byteArray(), BUILDER.finish()));
        }
    }
}
