package io.sluice.codec.field;

import io.sluice.codec.ip.Erspan;
import io.sluice.codec.ip.Gre;
import io.sluice.codec.ip.Icmp;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.NeighbourDiscovery;
import io.sluice.codec.ip.Tcp;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.ip.Vxlan;

/** The fields of IP, of its transports and of tunnels. */
final class IpFields {
    private IpFields() {}

    static void addTo(FieldTable table) {
        ipv4(table.in("ip.", Layer.IPV4));
        ipv6(table);
        icmp(table);
        udp(table.in("udp.", Layer.UDP));
        tcp(table.in("tcp.", Layer.TCP));
        gre(table.in("gre.", Layer.GRE));
        erspan(table.in("erspan.", Layer.ERSPAN));
        table.in("vxlan.", Layer.VXLAN)
                .hex("flags", 0, 2)
                .flag("flag_i", Vxlan.VNI_VALID_OFFSET, 0x08)
                .dec("vni", Vxlan.VNI_OFFSET, 3);
    }

    private static void ipv4(FieldTable t) {
        int tos = Ipv4.TRAFFIC_CLASS_OFFSET;
        int flags = Ipv4.DONT_FRAGMENT_OFFSET;
        t.dec("version", Ipv4.VERSION_OFFSET, 1, 0xF0);
        t.add("hdr_len", Format.DECIMAL, Ipv4.HEADER_WORDS_OFFSET, 1, 0x0F, Derived.WORDS);
        t.hex("dsfield", tos, 1)
                .dec("dsfield.dscp", tos, 1, 0xFC)
                .dec("dsfield.ecn", tos, 1, 0x03)
                .labels(Labels.ECN);
        t.dec("len", Ipv4.TOTAL_LENGTH_OFFSET, 2).hex("id", Ipv4.IDENTIFICATION_OFFSET, 2);
        t.hex("flags", flags, 1, 0xE0)
                .flag("flags.rb", flags, 0x80)
                .flag("flags.df", flags, 0x40)
                .flag("flags.mf", flags, 0x20);
        t.dec("frag_offset", Ipv4.FRAGMENT_OFFSET_OFFSET, 2, 0x1FFF);
        t.dec("ttl", Ipv4.TTL_OFFSET, 1).dec("proto", Ipv4.PROTOCOL_OFFSET, 1);
        t.hex("checksum", Ipv4.CHECKSUM_OFFSET, 2).verdict("checksum.status");
        t.ipv4("src", Ipv4.SOURCE_OFFSET).ipv4("addr", Ipv4.SOURCE_OFFSET).alias();
        t.ipv4("dst", Ipv4.DESTINATION_OFFSET)
                .ipv4("addr", Ipv4.DESTINATION_OFFSET)
                .alias();
    }

    private static void ipv6(FieldTable t) {
        int word = Ipv6.TRAFFIC_CLASS_OFFSET;
        t.in("ip.", Layer.IPV6).dec("version", Ipv6.VERSION_OFFSET, 1, 0xF0).alias();
        t.in("ipv6.", Layer.IPV6).dec("version", Ipv6.VERSION_OFFSET, 1, 0xF0);
        t.hex("tclass", word, 4, 0x0FF0_0000).dec("tclass.dscp", word, 4, 0x0FC0_0000);
        t.dec("tclass.ecn", word, 4, 0x0030_0000).labels(Labels.ECN);
        t.hex("flow", Ipv6.FLOW_LABEL_OFFSET, 4, 0xF_FFFF).digits(6);
        t.dec("plen", Ipv6.PAYLOAD_LENGTH_OFFSET, 2)
                .dec("nxt", Ipv6.NEXT_HEADER_OFFSET, 1)
                .dec("hlim", Ipv6.HOP_LIMIT_OFFSET, 1);
        t.ipv6("src", Ipv6.SOURCE_OFFSET).ipv6("addr", Ipv6.SOURCE_OFFSET).alias();
        t.ipv6("dst", Ipv6.DESTINATION_OFFSET)
                .ipv6("addr", Ipv6.DESTINATION_OFFSET)
                .alias();
        t.in("ipv6.routing.", Layer.IPV6_ROUTING).dec("type", 2, 1).dec("segleft", 3, 1);
    }

    private static void icmp(FieldTable t) {
        int type = Icmp.TYPE_OFFSET;
        for (Layer layer : new Layer[] {Layer.ICMP, Layer.ICMPV6}) {
            t.in(layer.protocol(), layer).dec(".type", type, 1).dec(".code", Icmp.CODE_OFFSET, 1);
            t.hex(".checksum", Icmp.CHECKSUM_OFFSET, 2).verdict(".checksum.status");
        }
        int echo = ~Icmp.ECHO_REQUEST & 0xFF; // No other bit is set in a request or a reply.
        t.in("icmp.", Layer.ICMP).dec("ident", Icmp.IDENTIFIER_OFFSET, 2).when(type, echo, 0);
        t.dec("seq", Icmp.SEQUENCE_OFFSET, 2).when(type, echo, 0);
        t.in("icmpv6.", Layer.ICMPV6);
        t.hex("echo.identifier", Icmp.IDENTIFIER_OFFSET, 2)
                .when(type, 1, 0xFF, Icmp.V6_ECHO_REQUEST, Icmp.V6_ECHO_REPLY);
        t.dec("echo.sequence_number", Icmp.SEQUENCE_OFFSET, 2)
                .when(type, 1, 0xFF, Icmp.V6_ECHO_REQUEST, Icmp.V6_ECHO_REPLY);
        t.ipv6("nd.ns.target_address", NeighbourDiscovery.TARGET_OFFSET)
                .when(type, 0xFF, NeighbourDiscovery.SOLICITATION);
        t.ipv6("nd.na.target_address", NeighbourDiscovery.TARGET_OFFSET)
                .when(type, 0xFF, NeighbourDiscovery.ADVERTISEMENT);
    }

    private static void ports(FieldTable t, int source, int destination) {
        t.dec("srcport", source, 2).dec("dstport", destination, 2);
        t.dec("port", source, 2).alias().dec("port", destination, 2).alias();
    }

    private static void udp(FieldTable t) {
        ports(t, Udp.SOURCE_PORT_OFFSET, Udp.DESTINATION_PORT_OFFSET);
        t.dec("length", Udp.DATAGRAM_LENGTH_OFFSET, 2)
                .hex("checksum", Udp.CHECKSUM_OFFSET, 2)
                .verdict("checksum.status");
        t.bytes("payload", Udp.LENGTH, Site.REST).alias();
    }

    private static void tcp(FieldTable t) {
        int flags = Tcp.FLAGS_OFFSET;
        ports(t, Tcp.SOURCE_PORT_OFFSET, Tcp.DESTINATION_PORT_OFFSET);
        t.add("len", Format.DECIMAL, Tcp.HEADER_WORDS_OFFSET, 1, 0xF0, Derived.TCP_PAYLOAD);
        t.dec("seq_raw", Tcp.SEQUENCE_OFFSET, 4).dec("ack_raw", Tcp.ACKNOWLEDGEMENT_OFFSET, 4);
        t.add("hdr_len", Format.DECIMAL, Tcp.HEADER_WORDS_OFFSET, 1, 0xF0, Derived.WORDS);
        t.hex("flags", flags - 1, 2, 0xFFF).flag("flags.cwr", flags, Tcp.CWR).flag("flags.ece", flags, Tcp.ECE);
        t.flag("flags.urg", flags, Tcp.URG).flag("flags.ack", flags, Tcp.ACK).flag("flags.push", flags, Tcp.PSH);
        t.flag("flags.reset", flags, Tcp.RST).flag("flags.syn", flags, Tcp.SYN).flag("flags.fin", flags, Tcp.FIN);
        t.dec("window_size_value", Tcp.WINDOW_OFFSET, 2)
                .hex("checksum", Tcp.CHECKSUM_OFFSET, 2)
                .verdict("checksum.status");
        t.dec("urgent_pointer", Tcp.URGENT_POINTER_OFFSET, 2);
    }

    private static void gre(FieldTable t) {
        int flags = Gre.FLAGS_OFFSET;
        int checksum = Gre.HAS_CHECKSUM >> 8;
        int key = Gre.HAS_KEY >> 8;
        int sequence = Gre.HAS_SEQUENCE >> 8;
        t.hex("flags_and_version", flags, 2).hex("proto", Gre.PROTOCOL_OFFSET, 2);
        t.hex("checksum", Gre.CHECKSUM_OFFSET, 2).when(flags, checksum, 1);
        t.verdict("checksum.status").when(flags, checksum, 1);
        // Where a word lies depends on which of the earlier ones are there. Version 1 has another key.
        for (int earlier : new int[] {0, Gre.HAS_CHECKSUM}) {
            int bits = earlier | Gre.HAS_KEY;
            t.hex("key", Integer.bitCount(bits) * Integer.BYTES, 4)
                    .when(flags, 2, Gre.HAS_CHECKSUM | Gre.HAS_KEY | Gre.VERSION_MASK, bits, bits);
        }
        for (int earlier : new int[] {0, checksum, key, checksum | key}) {
            int bits = earlier | sequence;
            t.dec("sequence_number", Integer.bitCount(bits) * Integer.BYTES, 4)
                    .when(flags, checksum | key | sequence, bits / sequence);
        }
    }

    private static void erspan(FieldTable t) {
        int flags = Erspan.FLAGS_III_OFFSET;
        t.dec("version", 0, 1, 0xF0).dec("vlan", 0, 2, 0xFFF).dec("cos", 2, 1, 0xE0);
        t.dec("encap", 2, 1, 0x18)
                .when(0, 0xF0, Erspan.VERSION_II)
                .dec("bso", 2, 1, 0x18)
                .when(0, 0xF0, Erspan.VERSION_III);
        t.dec("truncated", 2, 1, 0x04).dec("spanid", 2, 2, 0x3FF);
        t.dec("index", 4, 4, 0xF_FFFF).when(0, 0xF0, Erspan.VERSION_II);
        t.dec("timestamp", 4, 4).when(0, 0xF0, Erspan.VERSION_III);
        t.dec("ft", flags, 2, Erspan.FRAME_TYPE_MASK).when(0, 0xF0, Erspan.VERSION_III);
        t.dec("hw", flags, 2, 0x3F0).when(0, 0xF0, Erspan.VERSION_III);
        t.flag("direction", flags + 1, 0x08).when(0, 0xF0, Erspan.VERSION_III);
        t.dec("gra", flags, 2, 0x06).when(0, 0xF0, Erspan.VERSION_III);
    }
}
