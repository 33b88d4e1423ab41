package io.sluice.live.port;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.InternetChecksum;
import io.sluice.codec.ip.IpProtocol;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Tcp;
import io.sluice.codec.ip.Udp;
import io.sluice.engine.frame.Frame;
import io.sluice.live.linux.VnetHeader;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/** Does what a sender left to its NIC: finishes checksums, and cuts TCP and UDP offload frames to size. */
final class Offloads {
    /** The MTU of Linux's VXLAN device over a usual Ethernet. */
    private static final int TUNNEL_MTU = 1_450;

    private static final int GRE_CHECKSUM_PRESENT = 0x80;
    private static final int MAX_IPV4_HEADER_LENGTH = 60;

    private final Arrivals arrivals;
    private final FrameLayout layout = new FrameLayout();
    private final Ipv4 ipv4 = new Ipv4();
    private final Ipv6 ipv6 = new Ipv6();
    private final Tcp tcp = new Tcp();
    private final Udp udp = new Udp();

    // The frame being cut. Offsets count from its start; in a tunnel, these are the inner headers.
    private boolean isTcp;
    private int ipAt;
    private int transportAt;

    Offloads(Arrivals arrivals) {
        this.arrivals = arrivals;
    }

    /** Takes a frame that follows a {@link VnetHeader}, and the tag that was taken out of it, or 0. */
    void addDescribed(UnsafeBuffer buffer, int offset, int length, int tag) {
        int header = offset - VnetHeader.LENGTH;
        boolean needsChecksum = (buffer.getByte(header + VnetHeader.FLAGS_OFFSET) & VnetHeader.NEEDS_CHECKSUM) != 0;
        int kind = buffer.getByte(header + VnetHeader.SEGMENTATION_OFFSET) & VnetHeader.KIND_MASK;
        if (kind != 0) {
            layout.parse(buffer, offset, length, length);
            isTcp = kind == VnetHeader.TCP_IPV4 || kind == VnetHeader.TCP_IPV6;
            transportAt = needsChecksum
                    ? buffer.getChar(header + VnetHeader.CHECKSUM_START_OFFSET)
                    : layout.transportOffset();
            int size = isTcp || kind == VnetHeader.UDP ? buffer.getChar(header + VnetHeader.SEGMENT_SIZE_OFFSET) : 0;
            segment(buffer, offset, size, tag);
        } else if (needsChecksum) {
            int start = buffer.getChar(header + VnetHeader.CHECKSUM_START_OFFSET);
            int field = start + buffer.getChar(header + VnetHeader.CHECKSUM_OFFSET_OFFSET);
            addFinished(buffer, offset, length, tag, start, field);
        } else {
            arrivals.addCopy(buffer, offset, length, tag);
        }
    }

    /**
     * Takes a frame out of a tunnel. From a Linux peer on the same host it has met no NIC, and nothing says so but its
     * checksum field, which then holds the sum of the pseudo-header.
     */
    void addTunnelled(UnsafeBuffer buffer, int offset, int length, int mtu) {
        layout.parse(buffer, offset, length, length);
        isTcp = layout.transport() == Transport.TCP;
        transportAt = layout.transportOffset();
        int field = transportAt + (isTcp ? Tcp.CHECKSUM_OFFSET : Udp.CHECKSUM_OFFSET);
        boolean hasChecksum = isTcp || (layout.ipProtocol() == IpProtocol.UDP && layout.transport() != Transport.NONE);
        if (!hasChecksum || !isUnfinished(buffer, offset, field)) {
            arrivals.addCopy(buffer, offset, length, 0);
        } else if (isTcp && layout.end() - layout.networkOffset() > Math.min(mtu, TUNNEL_MTU)) {
            int headers = payloadAt(buffer, offset) - layout.networkOffset();
            segment(buffer, offset, Math.min(mtu, TUNNEL_MTU) - headers, 0);
        } else {
            addFinished(buffer, offset, layout.end(), 0, transportAt, field);
        }
    }

    private boolean isUnfinished(UnsafeBuffer buffer, int offset, int field) {
        long sum = pseudoHeaderSum(buffer, offset + layout.networkOffset(), isTcp, layout.end() - transportAt);
        return buffer.getChar(offset + field, ByteOrder.BIG_ENDIAN) == (InternetChecksum.finish(sum) ^ 0xFFFF);
    }

    private void addFinished(UnsafeBuffer buffer, int offset, int length, int tag, int start, int field) {
        if (field + Short.BYTES > length) {
            arrivals.count(IoCounter.RX_DROP_BAD_OFFLOAD);
            return;
        }
        int checksum = InternetChecksum.finish(InternetChecksum.sum(buffer, offset + start, length - start));
        // Only to UDP does 0 mean that there is none.
        boolean avoidZero = checksum == 0 && field - start == Udp.CHECKSUM_OFFSET;
        buffer.putChar(offset + field, (char) (avoidZero ? 0xFFFF : checksum), ByteOrder.BIG_ENDIAN);
        arrivals.count(IoCounter.RX_CHECKSUMS_FINISHED);
        arrivals.addCopy(buffer, offset, length, tag);
    }

    private void segment(UnsafeBuffer buffer, int offset, int segmentBytes, int tag) {
        int payloadAt = segmentBytes > 0 && findHeaders(buffer, offset) ? payloadAt(buffer, offset) : -1;
        if (payloadAt < 0 || payloadAt >= layout.end()) {
            arrivals.count(IoCounter.RX_DROP_BAD_OFFLOAD);
            return;
        }
        arrivals.count(IoCounter.RX_SEGMENTED);
        int total = layout.end() - payloadAt;
        for (int done = 0, index = 0; done < total; done += segmentBytes, index++) {
            int bytes = Math.min(segmentBytes, total - done);
            Frame frame = arrivals.copy(buffer, offset, payloadAt, tag, bytes);
            if (frame != null) {
                int end = frame.offset() + frame.length();
                frame.buffer().putBytes(end - bytes, buffer, offset + payloadAt + done, bytes);
                rewrite(frame.buffer(), end - bytes - payloadAt, end, index, done, done + bytes == total);
                arrivals.add(frame);
            }
        }
    }

    /** Finds the IP header that belongs to the transport header; false if the frame cannot be cut. */
    private boolean findHeaders(UnsafeBuffer buffer, int offset) {
        int outerAt = layout.transportOffset();
        if (!layout.isIp() || transportAt < outerAt || transportAt + (isTcp ? Tcp.LENGTH : Udp.LENGTH) > layout.end()) {
            return false;
        }
        if (transportAt == outerAt) {
            ipAt = layout.networkOffset();
            return layout.ipProtocol() == (isTcp ? IpProtocol.TCP : IpProtocol.UDP);
        }
        if (layout.ipProtocol() == IpProtocol.GRE && (buffer.getByte(offset + outerAt) & GRE_CHECKSUM_PRESENT) != 0) {
            return false;
        }
        // Whatever the tunnel, the inner IP header ends at the transport header, and its length reaches the frame's
        // end.
        int earliest = Math.max(outerAt, transportAt - MAX_IPV4_HEADER_LENGTH);
        for (ipAt = transportAt - Ipv4.LENGTH; ipAt >= earliest; ipAt -= Integer.BYTES) {
            if (isInnerIp(buffer, offset + ipAt, transportAt - ipAt, offset + layout.end())) {
                return true;
            }
        }
        return false;
    }

    private boolean isInnerIp(UnsafeBuffer buffer, int at, int headerLength, int end) {
        if (isIpv4(buffer, at)) {
            return ipv4.wrap(buffer, at, end) && ipv4.headerLength() == headerLength && ipv4.totalLength() == end - at;
        }
        return headerLength == Ipv6.LENGTH
                && ipv6.wrap(buffer, at, end)
                && ipv6.version() == Ipv6.VERSION
                && ipv6.payloadLength() == end - at - Ipv6.LENGTH;
    }

    /** Negative if the TCP header's length is impossible. */
    private int payloadAt(UnsafeBuffer buffer, int offset) {
        if (!isTcp) {
            return transportAt + Udp.LENGTH;
        }
        tcp.wrap(buffer, offset + transportAt, offset + layout.end());
        return tcp.headerLength() < Tcp.LENGTH ? -1 : transportAt + tcp.headerLength();
    }

    /** Makes the copied headers those of one segment. {@code base} is where the frame would start without its tag. */
    private void rewrite(UnsafeBuffer buffer, int base, int end, int index, int payloadBefore, boolean last) {
        rewriteIp(buffer, base + ipAt, end, index);
        if (isTcp) {
            int length = end - base - transportAt;
            int dropped = (last ? 0 : Tcp.FIN | Tcp.PSH) | (index == 0 ? 0 : Tcp.CWR);
            tcp.wrap(buffer, base + transportAt, end);
            tcp.sequence(tcp.sequence() + payloadBefore)
                    .flags(tcp.flags() & ~dropped)
                    .updateChecksum(pseudoHeaderSum(buffer, base + ipAt, true, length), length);
        } else {
            rewriteUdp(buffer, base + ipAt, base + transportAt, end, true);
        }
        if (ipAt != layout.networkOffset()) {
            rewriteIp(buffer, base + layout.networkOffset(), end, index);
            if (layout.ipProtocol() == IpProtocol.UDP) {
                rewriteUdp(buffer, base + layout.networkOffset(), base + layout.transportOffset(), end, false);
            }
        }
    }

    private void rewriteIp(UnsafeBuffer buffer, int at, int end, int index) {
        if (isIpv4(buffer, at)) {
            ipv4.wrap(buffer, at, end);
            ipv4.totalLength(end - at)
                    .identification(ipv4.identification() + index)
                    .updateChecksum();
        } else {
            ipv6.wrap(buffer, at, end);
            ipv6.payloadLength(end - at - Ipv6.LENGTH);
        }
    }

    private void rewriteUdp(UnsafeBuffer buffer, int ip, int at, int end, boolean alwaysChecksum) {
        udp.wrap(buffer, at, end);
        udp.datagramLength(end - at);
        if (alwaysChecksum || udp.checksum() != 0) {
            udp.updateChecksum(pseudoHeaderSum(buffer, ip, false, end - at));
        }
    }

    private static long pseudoHeaderSum(UnsafeBuffer buffer, int ip, boolean forTcp, int length) {
        int protocol = forTcp ? IpProtocol.TCP : IpProtocol.UDP;
        return isIpv4(buffer, ip)
                ? InternetChecksum.pseudoHeaderIpv4(buffer, ip, protocol, length)
                : InternetChecksum.pseudoHeaderIpv6(buffer, ip, protocol, length);
    }

    private static boolean isIpv4(UnsafeBuffer buffer, int at) {
        return (buffer.getByte(at) & 0xFF) >>> 4 == Ipv4.VERSION;
    }
}
