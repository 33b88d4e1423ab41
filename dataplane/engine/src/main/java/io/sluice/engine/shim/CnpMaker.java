package io.sluice.engine.shim;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.ip.IpProtocol;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Cnp;
import io.sluice.codec.roce.Icrc;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.frame.Tags;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.port.PortContext;
import org.jspecify.annotations.Nullable;

/** Builds the CNP that a host's NIC would send for a marked packet. */
final class CnpMaker {
    private static final int HOP_LIMIT = 64;

    private final Chassis chassis;
    private final int port;
    private final QosConfig qos;
    private final Ethernet ethernet = new Ethernet();
    private final Ipv4 ipv4 = new Ipv4();
    private final Ipv6 ipv6 = new Ipv6();
    private final Udp udp = new Udp();
    private final Bth bth = new Bth();
    private final Icrc icrc = new Icrc();

    /** Where a marked frame came from and went to, kept because its CNP may be due only later. */
    static final class Address {
        private long hostMac;
        private long senderMac;
        private boolean tagged;
        private int vlan;
        private boolean isIpv4;
        private long hostHigh;
        private long hostLow;
        private long senderHigh;
        private long senderLow;
        private int udpSourcePort;
        private int partitionKey;
    }

    CnpMaker(PortContext context) {
        chassis = context.chassis();
        port = context.index();
        qos = context.switchConfig().qos();
    }

    void note(Frame marked, Address address) {
        address.hostMac = Fields.destinationMac(marked);
        address.senderMac = Fields.sourceMac(marked);
        address.tagged = Tags.isTagged(marked);
        address.vlan = Tags.vlan(marked);
        address.isIpv4 = Fields.isIpv4(marked);
        address.hostHigh = Fields.destinationHigh(marked);
        address.hostLow = Fields.destinationLow(marked);
        address.senderHigh = Fields.sourceHigh(marked);
        address.senderLow = Fields.sourceLow(marked);
        address.udpSourcePort = Fields.ports(marked) >>> Short.SIZE;
        Fields.wrap(bth, marked, marked.layout().rdmaOffset());
        address.partitionKey = bth.partitionKey();
    }

    @Nullable
    Frame make(Address address, int senderQp) {
        int udpOffset = Ethernet.LENGTH + (address.isIpv4 ? Ipv4.LENGTH : Ipv6.LENGTH);
        Frame cnp = chassis.make(port, udpOffset + Udp.LENGTH + Cnp.LENGTH);
        if (cnp == null) {
            return null;
        }
        int end = cnp.offset() + cnp.length();
        ethernet.wrap(cnp.buffer(), cnp.offset(), end);
        ethernet.destination(address.senderMac)
                .source(address.hostMac)
                .etherType(address.isIpv4 ? Ethernet.TYPE_IPV4 : Ethernet.TYPE_IPV6);
        writeIp(cnp, address);
        udp.wrap(cnp.buffer(), cnp.offset() + udpOffset, end);
        udp.sourcePort(address.udpSourcePort).destinationPort(Udp.PORT_ROCE).datagramLength(Udp.LENGTH + Cnp.LENGTH);
        Cnp.write(cnp.buffer(), udp.offset() + Udp.LENGTH, address.partitionKey, senderQp);
        icrc.store(cnp.buffer(), cnp.offset(), cnp.layout());
        cnp.integrity(Integrity.GOOD);
        if (address.tagged) {
            Tags.tag(cnp, address.vlan);
            Tags.setPcp(cnp, qos.cnpPcp());
        }
        return cnp;
    }

    private void writeIp(Frame cnp, Address address) {
        int trafficClass = TrafficClass.of(qos.cnpDscp(), TrafficClass.ECT_0);
        int payload = Udp.LENGTH + Cnp.LENGTH;
        int start = cnp.offset() + Ethernet.LENGTH;
        if (address.isIpv4) {
            ipv4.wrap(cnp.buffer(), start, start + Ipv4.LENGTH);
            ipv4.version(Ipv4.VERSION).headerWords(Ipv4.LENGTH / Integer.BYTES).trafficClass(trafficClass);
            ipv4.totalLength(Ipv4.LENGTH + payload)
                    .dontFragment(true)
                    .ttl(HOP_LIMIT)
                    .protocol(IpProtocol.UDP);
            ipv4.source((int) address.hostLow)
                    .destination((int) address.senderLow)
                    .updateChecksum();
        } else {
            ipv6.wrap(cnp.buffer(), start, start + Ipv6.LENGTH);
            ipv6.version(Ipv6.VERSION)
                    .trafficClass(trafficClass)
                    .payloadLength(payload)
                    .nextHeader(IpProtocol.UDP);
            ipv6.hopLimit(HOP_LIMIT)
                    .source(address.hostHigh, address.hostLow)
                    .destination(address.senderHigh, address.senderLow);
        }
    }
}
