package io.sluice.engine.nic.tcp;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.ip.InternetChecksum;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpProtocol;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Tcp;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A TCP segment, and its place in a frame. Set-up exchanges are few and short, so this allocates.
 *
 * @param mss the value of the maximum segment size option; 0 for none
 */
@SuppressWarnings("ArrayRecordComponent") // Segments are never compared.
record Segment(Ends ends, int flags, int sequence, int acknowledgement, int window, int mss, byte[] data) {
    static final byte[] NO_DATA = {};

    private static final int OPTION_END = 0;
    private static final int OPTION_NOTHING = 1;
    private static final int OPTION_MSS = 2;
    private static final int MSS_OPTION_LENGTH = 4;
    private static final int HOP_LIMIT = 64;

    /** The segment in a frame that the NIC received; null if a checksum is wrong or cannot be checked. */
    static @Nullable Segment of(Frame frame) {
        FrameLayout layout = frame.layout();
        DirectBuffer buffer = frame.buffer();
        int start = frame.offset() + layout.transportOffset();
        int length = layout.end() - layout.transportOffset();
        boolean ipv4 = Fields.isIpv4(frame);
        Tcp tcp = new Tcp();
        if (frame.length() < layout.end()
                || !tcp.wrap(buffer, start, start + length)
                || (ipv4 && !Fields.hasValidChecksum(frame))) {
            return null;
        }
        long sum = pseudoHeader(buffer, frame.offset() + layout.networkOffset(), ipv4, length);
        if (InternetChecksum.finish(sum + InternetChecksum.sum(buffer, start, length)) != 0) {
            return null;
        }
        byte[] data = new byte[length - tcp.headerLength()];
        buffer.getBytes(start + tcp.headerLength(), data);
        Ends ends = new Ends(
                new IpAddress(Fields.destinationHigh(frame), Fields.destinationLow(frame)),
                tcp.destinationPort(),
                new IpAddress(Fields.sourceHigh(frame), Fields.sourceLow(frame)),
                tcp.sourcePort());
        int mss = findMss(buffer, start + Tcp.LENGTH, start + tcp.headerLength());
        return new Segment(ends, tcp.flags(), tcp.sequence(), tcp.acknowledgement(), tcp.window(), mss, data);
    }

    /** The bytes of IP and TCP headers, without options. */
    static int overhead(Ends ends) {
        return (ends.remote().isIpv4() ? Ipv4.LENGTH : Ipv6.LENGTH) + Tcp.LENGTH;
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** The sequence number after its last, in which SYN and FIN count as one each. */
    int end() {
        return sequence + data.length + (has(Tcp.SYN) ? 1 : 0) + (has(Tcp.FIN) ? 1 : 0);
    }

    /** The reset that answers it where there is no such connection (RFC 9293 section 3.10.7.1). */
    Segment refusal() {
        return has(Tcp.ACK)
                ? new Segment(ends, Tcp.RST, acknowledgement, 0, 0, 0, NO_DATA)
                : new Segment(ends, Tcp.RST | Tcp.ACK, 0, end(), 0, 0, NO_DATA);
    }

    /** A frame that takes it from the local end to the remote; null if there is no memory. */
    @Nullable
    Frame toFrame(Adapter adapter) {
        int headerLength = Tcp.LENGTH + (mss == 0 ? 0 : MSS_OPTION_LENGTH);
        int length = headerLength + data.length;
        int before = Ethernet.LENGTH + overhead(ends) - Tcp.LENGTH;
        Frame frame = adapter.make(before + length);
        if (frame == null) {
            return null;
        }
        MutableDirectBuffer buffer = frame.buffer();
        int network = frame.offset() + Ethernet.LENGTH;
        int start = frame.offset() + before;
        buffer.setMemory(frame.offset(), before + headerLength, (byte) 0);
        writeNetwork(buffer, network, length);
        if (mss != 0) {
            buffer.putInt(start + Tcp.LENGTH, OPTION_MSS << 24 | MSS_OPTION_LENGTH << 16 | mss, BIG_ENDIAN);
        }
        buffer.putBytes(start + headerLength, data);
        Tcp tcp = new Tcp();
        tcp.wrap(buffer, start, start + length);
        tcp.sourcePort(ends.localPort())
                .destinationPort(ends.remotePort())
                .sequence(sequence)
                .acknowledgement(acknowledgement)
                .headerWords(headerLength / Integer.BYTES)
                .flags(flags)
                .window(window)
                .updateChecksum(pseudoHeader(buffer, network, ends.remote().isIpv4(), length), length);
        return frame;
    }

    private void writeNetwork(MutableDirectBuffer buffer, int at, int length) {
        IpAddress from = ends.local();
        IpAddress to = ends.remote();
        buffer.putShort(at - Short.BYTES, (short) (to.isIpv4() ? Ethernet.TYPE_IPV4 : Ethernet.TYPE_IPV6), BIG_ENDIAN);
        if (to.isIpv4()) {
            Ipv4 ip = new Ipv4();
            ip.wrap(buffer, at, at + Ipv4.LENGTH);
            ip.version(Ipv4.VERSION)
                    .headerWords(Ipv4.LENGTH / Integer.BYTES)
                    .totalLength(Ipv4.LENGTH + length)
                    .dontFragment(true)
                    .ttl(HOP_LIMIT)
                    .protocol(IpProtocol.TCP)
                    .source(from.ipv4())
                    .destination(to.ipv4())
                    .updateChecksum();
        } else {
            Ipv6 ip = new Ipv6();
            ip.wrap(buffer, at, at + Ipv6.LENGTH);
            ip.version(Ipv6.VERSION)
                    .payloadLength(length)
                    .nextHeader(IpProtocol.TCP)
                    .hopLimit(HOP_LIMIT)
                    .source(from.high(), from.low())
                    .destination(to.high(), to.low());
        }
    }

    private static long pseudoHeader(DirectBuffer buffer, int network, boolean ipv4, int length) {
        return ipv4
                ? InternetChecksum.pseudoHeaderIpv4(buffer, network, IpProtocol.TCP, length)
                : InternetChecksum.pseudoHeaderIpv6(buffer, network, IpProtocol.TCP, length);
    }

    private static int findMss(DirectBuffer buffer, int from, int to) {
        int at = from;
        while (at + MSS_OPTION_LENGTH <= to && buffer.getByte(at) != OPTION_END) {
            int kind = buffer.getByte(at);
            int length = kind == OPTION_NOTHING ? 1 : Math.max(2, buffer.getByte(at + 1) & 0xFF);
            if (kind == OPTION_MSS && length == MSS_OPTION_LENGTH) {
                return buffer.getShort(at + 2, BIG_ENDIAN) & 0xFFFF;
            }
            at += length;
        }
        return 0;
    }
}
