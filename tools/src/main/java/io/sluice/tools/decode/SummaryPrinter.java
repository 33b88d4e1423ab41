package io.sluice.tools.decode;

import io.sluice.codec.ethernet.MacControl;
import io.sluice.codec.field.Checksums;
import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import io.sluice.codec.field.Layer;
import io.sluice.codec.field.Registry;
import io.sluice.codec.field.TextBuffer;
import io.sluice.codec.frame.TrafficClass;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.Map;

/** A line per frame: number, time, source, destination, protocol, length, and what the innermost packet says. */
final class SummaryPrinter implements Printer {
    private static final byte[] ARROW = " → ".getBytes(StandardCharsets.UTF_8);
    private static final int ADDRESS_WIDTH = 12;

    private final Field time = Registry.field("frame.time_relative");
    private final Field tagVerdict = Registry.field("uet.tss.status");
    private final Field ecnOfIpv4 = Registry.field("ip.dsfield.ecn");
    private final Field ecnOfIpv6 = Registry.field("ipv6.tclass.ecn");
    private final MacControl control = new MacControl();
    private final Map<Layer, Field[]> addresses = new EnumMap<>(Layer.class);
    private final Map<Layer, Phrase[]> phrases = new EnumMap<>(Layer.class);

    /** Words, then a field's value, or its name for that value; nothing if the frame lacks the field. */
    private record Phrase(String words, Field field, boolean onlyIfSet) {}

    SummaryPrinter() {
        addresses(Layer.ETHERNET, "eth.src", "eth.dst");
        addresses(Layer.IPV4, "ip.src", "ip.dst");
        addresses(Layer.IPV6, "ipv6.src", "ipv6.dst");
        addresses(Layer.LRH, "infiniband.lrh.slid", "infiniband.lrh.dlid");
        addresses(Layer.GRH, "infiniband.grh.sgid", "infiniband.grh.dgid");
        say(Layer.ARP, "arp.", "opcode", "From=src.proto_ipv4", "For=dst.proto_ipv4");
        say(Layer.MAC_CONTROL, "macc.", "Quanta=pause_time");
        say(Layer.PORT_ID, "lldp.port.", "Port=id", "Port=id.mac");
        say(Layer.LLDP_TLV, "lldp.", "System=tlv.system.name");
        say(Layer.ICMP, "icmp.", "Type=type", "Code=code", "Seq=seq");
        say(
                Layer.ICMPV6,
                "icmpv6.",
                "Type=type",
                "Code=code",
                "Target=nd.ns.target_address",
                "Target=nd.na.target_address");
        say(Layer.UDP, "udp.", "srcport", "→ dstport", "Length=length");
        say(
                Layer.TCP,
                "tcp.",
                "srcport",
                "→ dstport",
                "SYN?flags.syn",
                "FIN?flags.fin",
                "RST?flags.reset",
                "Seq=seq_raw",
                "Len=len");
        say(
                Layer.BTH,
                "infiniband.",
                "bth.opcode",
                "QP=bth.destqp",
                "PSN=bth.psn",
                "Len=payload_length",
                "AckReq?bth.a");
        say(Layer.RETH, "infiniband.reth.", "VA=va", "DMALen=dmalen");
        say(Layer.ATOMIC_ETH, "infiniband.reth.", "VA=va");
        say(
                Layer.AETH,
                "infiniband.aeth.",
                "syndrome.opcode",
                "syndrome.error_code",
                "Timer=syndrome.timer",
                "MSN=msn");
        say(Layer.CM_REQ, "infiniband.cm.req.", "LocalQP=localqpn", "StartPSN=startpsn");
        say(Layer.CM_REP, "infiniband.cm.rep.", "LocalQP=localqpn", "StartPSN=startpsn");
        say(Layer.CM_REJ, "infiniband.cm.rej.", "Reason=reason");
        say(Layer.UET, "uet.pds.", "type");
        say(Layer.TSS, "uet.tss.", "SDI=sdi", "TSC=tsc");
        say(Layer.TSS_CLEAR, "uet.pds.", "type");
        say(Layer.PDS_REQUEST, "uet.pds.", "PSN=psn", "SYN?flags.syn", "RETX?flags.retx");
        say(Layer.PDS_ACK, "uet.pds.", "CACK=cack_psn", "PSN=ack_psn", "Marked?flags.m");
        say(Layer.PDS_NACK, "uet.pds.nack.", "code", "PSN=psn");
        say(Layer.PDS_CONTROL, "uet.pds.", "ctl_type", "PSN=psn");
        say(Layer.SES_STANDARD, "uet.ses.std.", "opcode", "Message=message_id", "Len=request_length");
        say(Layer.SES_MEDIUM, "uet.ses.med_req.", "opcode", "Len=req_length");
        say(Layer.SES_SMALL, "uet.ses.small_req.", "opcode", "Len=req_length");
        say(Layer.SES_RESPONSE, "uet.ses.rsp.", "Message=message_id", "Return=return_code");
    }

    @Override
    public void print(Dissection frame, TextBuffer out) {
        int top = top(frame);
        int column = out.length();
        out.decimal(frame.number()).alignRight(column, 5).put(' ');
        column = out.length();
        out.seconds(time.valueOr(frame, 0), 6).alignRight(column, 10).put(' ');
        int network = frame.count() - 1;
        while (network > 0
                && (!addresses.containsKey(frame.layer(network))
                        || (network > top && frame.layer(network).isProtocol()))) {
            network--;
        }
        address(frame, network, 0, out);
        address(frame, network, 1, out.put(ARROW));
        out.put(' ').put(protocol(frame, top)).put(' ').decimal(frame.wireLength());
        for (int index = top;
                index < frame.count() && (index == top || !frame.layer(index).isProtocol());
                index++) {
            describe(frame, index, out);
        }
        remarks(frame, top, out);
        out.put('\n');
    }

    /** The innermost protocol, leaving out the packet that an ICMP error quotes. */
    private static int top(Dissection frame) {
        int top = 0;
        for (int index = 1;
                index < frame.count() && frame.layer(top) != Layer.ICMP && frame.layer(top) != Layer.ICMPV6;
                index++) {
            top = frame.layer(index).isProtocol() ? index : top;
        }
        return top;
    }

    private void address(Dissection frame, int index, int side, TextBuffer out) {
        int column = out.length();
        Field[] pair = addresses.get(frame.layer(index));
        int at = pair == null ? Field.NONE : pair[side].firstFrom(frame, index);
        if (pair != null && at != Field.NONE) {
            pair[side].print(frame, at, out);
        }
        if (side == 0) {
            out.alignRight(column, ADDRESS_WIDTH);
        }
        while (out.length() < column + ADDRESS_WIDTH) {
            out.put(' ');
        }
    }

    private static String protocol(Dissection frame, int top) {
        return switch (frame.layer(top)) {
            case FRAME -> "Unknown";
            case ETHERNET, VLAN, SERVICE_VLAN -> "Ethernet";
            case MAC_CONTROL -> "MAC CTRL";
            case IPV4 -> "IPv4";
            case IPV6 -> "IPv6";
            case ICMPV6 -> "ICMPv6";
            case INFINIBAND -> top == 1 ? "InfiniBand" : frame.layer(top - 1) == Layer.UDP ? "RRoCE" : "RoCE";
            default -> frame.layer(top).name();
        };
    }

    private void describe(Dissection frame, int index, TextBuffer out) {
        Layer layer = frame.layer(index);
        switch (layer) {
            case CM_REQ, CM_MRA, CM_REJ, CM_REP, CM_RTU, CM_DREQ, CM_DREP ->
                out.put(' ').put(layer.title());
            case PFC_CONFIGURATION -> out.put(" PFC");
            case ETS_CONFIGURATION -> out.put(" ETS");
            case MAC_CONTROL -> pause(frame, index, out);
            default -> {}
        }
        Phrase[] said = phrases.get(layer);
        for (int i = 0; said != null && i < said.length; i++) {
            Field field = said[i].field();
            int at = field.firstFrom(frame, index);
            if (Field.layerOf(at) != index || (said[i].onlyIfSet() && field.value(frame, at) == 0)) {
                continue;
            }
            String label = field.format().isInteger() ? field.label(field.value(frame, at)) : "";
            out.put(' ').put(said[i].words()).put(label);
            if (label.isEmpty() && !said[i].onlyIfSet()) {
                field.print(frame, at, out);
            }
        }
    }

    private void pause(Dissection frame, int index, TextBuffer out) {
        if (!control.wrap(frame.buffer(), frame.start(index), frame.limit(index))) {
            return;
        }
        out.put(control.opcode() == MacControl.PFC ? " PFC" : control.opcode() == MacControl.PAUSE ? " Pause" : "");
        for (int priority = 0; control.opcode() == MacControl.PFC && priority < MacControl.PRIORITIES; priority++) {
            if (control.isEnabled(priority)) {
                out.put(" P").decimal(priority).put('=').decimal(control.quanta(priority));
            }
        }
    }

    private void remarks(Dissection frame, int top, TextBuffer out) {
        int ip = frame.before(top + 1, Layer.IPV4, Layer.IPV6);
        if (ip != Dissection.ABSENT) {
            Field ecn = frame.layer(ip) == Layer.IPV4 ? ecnOfIpv4 : ecnOfIpv6;
            int at = ecn.firstFrom(frame, ip);
            out.put(at != Field.NONE && ecn.value(frame, at) == TrafficClass.CE ? " [CE]" : "");
        }
        int checked = frame.before(frame.count(), Layer.BTH, Layer.UET);
        if (checked != Dissection.ABSENT && frame.checksums().verdict(checked) == Checksums.BAD) {
            out.put(frame.layer(checked) == Layer.BTH ? " [Bad ICRC]" : " [Bad CRC]");
        }
        if (tagVerdict.valueOr(frame, Checksums.GOOD) == Checksums.BAD) {
            out.put(" [Bad ICV]");
        }
        if (frame.storedLength() < frame.wireLength()) {
            out.put(" [Cut to ").decimal(frame.storedLength()).put(" bytes]");
        } else if (!frame.isWhole(top) || isShort(frame, checked)) {
            out.put(" [Incomplete]");
        }
    }

    /** Whether a RoCE packet has no room for its headers and ICRC. */
    private static boolean isShort(Dissection frame, int checked) {
        return checked != Dissection.ABSENT && frame.layer(checked) == Layer.BTH && frame.last(Layer.ICRC) < checked;
    }

    private void addresses(Layer layer, String source, String destination) {
        addresses.put(layer, new Field[] {Registry.field(source), Registry.field(destination)});
    }

    /** Each phrase is a field, after any words that end in '=', a space, or '?' for words that stand for a set flag. */
    private void say(Layer layer, String prefix, String... texts) {
        Phrase[] said = new Phrase[texts.length];
        for (int i = 0; i < texts.length; i++) {
            int flag = texts[i].indexOf('?');
            int name = 1 + Math.max(flag, Math.max(texts[i].indexOf('='), texts[i].indexOf(' ')));
            String words = texts[i].substring(0, flag < 0 ? name : flag);
            said[i] = new Phrase(words, Registry.field(prefix.concat(texts[i].substring(name))), flag >= 0);
        }
        phrases.put(layer, said);
    }
}
