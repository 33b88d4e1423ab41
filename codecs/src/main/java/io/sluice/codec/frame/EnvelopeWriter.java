package io.sluice.codec.frame;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.VlanTag;
import io.sluice.codec.ip.IpProtocol;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Grh;
import org.agrona.MutableDirectBuffer;

/** Turns an {@link Envelope} into headers. */
final class EnvelopeWriter {

    private final Ethernet ethernet = new Ethernet();
    private final VlanTag tag = new VlanTag();
    private final Ipv4 ipv4 = new Ipv4();
    private final Ipv6 ipv6 = new Ipv6();
    private final Udp udp = new Udp();

    /** Writes every header around this many bytes into zeroed memory. The UDP checksum stays 0. */
    void write(MutableDirectBuffer buffer, int offset, Envelope envelope, int port, int contentLength) {
        int network = offset + envelope.linkLength();
        int limit = offset + envelope.length();
        int etherType = switch (envelope.network) {
            case IPV4 -> Ethernet.TYPE_IPV4;
            case IPV6 -> Ethernet.TYPE_IPV6;
            default -> Ethernet.TYPE_ROCE_V1;
        };
        boolean grh = envelope.network == Network.GRH;
        int payloadLength = contentLength + (grh ? 0 : Udp.LENGTH);
        writeLink(buffer, offset, envelope, etherType);
        if (envelope.network == Network.IPV4) {
            ipv4.wrap(buffer, network, limit);
            writeIpv4(envelope, payloadLength);
        } else {
            // A GRH has the layout of an IPv6 header.
            ipv6.wrap(buffer, network, limit);
            writeIpv6(envelope, payloadLength, grh ? Grh.NEXT_HEADER_BTH : IpProtocol.UDP);
        }
        if (!grh) {
            udp.wrap(buffer, limit - Udp.LENGTH, limit);
            udp.sourcePort(envelope.sourcePort).destinationPort(port).datagramLength(payloadLength);
        }
    }

    /** Stores the checksum of the datagram that was last written. */
    void finishUdp(Network network) {
        int length = udp.datagramLength();
        udp.updateChecksum(
                network == Network.IPV4
                        ? ipv4.pseudoHeaderSum(IpProtocol.UDP, length)
                        : ipv6.pseudoHeaderSum(IpProtocol.UDP, length));
    }

    private void writeLink(MutableDirectBuffer buffer, int offset, Envelope envelope, int etherType) {
        int limit = offset + envelope.linkLength();
        ethernet.wrap(buffer, offset, limit);
        ethernet.destination(envelope.destinationMac).source(envelope.sourceMac);
        if (envelope.isTagged()) {
            tag.wrap(buffer, offset + Ethernet.ETHER_TYPE_OFFSET, limit);
            tag.tpid(Ethernet.TYPE_VLAN).priority(envelope.priority).vlanId(envelope.vlanId);
        }
        buffer.putShort(limit - Short.BYTES, (short) etherType, BIG_ENDIAN);
    }

    private void writeIpv4(Envelope envelope, int payloadLength) {
        ipv4.version(Ipv4.VERSION)
                .headerWords(Ipv4.LENGTH / Integer.BYTES)
                .trafficClass(envelope.trafficClass)
                .totalLength(Ipv4.LENGTH + payloadLength)
                .identification(envelope.identification)
                .dontFragment(true)
                .ttl(envelope.hopLimit)
                .protocol(IpProtocol.UDP)
                .source((int) envelope.sourceLow)
                .destination((int) envelope.destinationLow)
                .updateChecksum();
    }

    private void writeIpv6(Envelope envelope, int payloadLength, int nextHeader) {
        ipv6.version(Ipv6.VERSION)
                .trafficClass(envelope.trafficClass)
                .flowLabel(envelope.flowLabel)
                .payloadLength(payloadLength)
                .nextHeader(nextHeader)
                .hopLimit(envelope.hopLimit)
                .source(envelope.sourceHigh, envelope.sourceLow)
                .destination(envelope.destinationHigh, envelope.destinationLow);
    }
}
