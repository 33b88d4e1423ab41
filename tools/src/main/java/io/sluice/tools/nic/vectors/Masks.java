package io.sluice.tools.nic.vectors;

import io.sluice.codec.Header;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Bth;
import io.sluice.codec.roce.Icrc;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.UetCrc;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;

/** Says which bits of an expected frame another device must match. The rest are its own choice. */
final class Masks {
    private static final List<String> IP = List.of(
            "DSCP and ECN", "IPv4 identification and checksum", "IPv6 flow label", "TTL or hop limit", "UDP checksum");
    private static final List<String> ROCE = List.of(
            "UDP source port",
            "BTH solicited event, MigReq, byte 4 and byte 8",
            "AETH credit code",
            "AETH MSN, except in an ACK",
            "pad",
            "ICRC");
    private static final List<String> UET = List.of(
            "UDP source port, except in an ACK or NACK",
            "PDS ACK request flag",
            "PDS ACK's PSN range and congestion state",
            "CRC");

    private final byte[] frame;
    private final FrameLayout layout;
    private final UnsafeBuffer mask;

    private Masks(byte[] frame) {
        this.frame = frame;
        layout = layoutOf(frame);
        mask = new UnsafeBuffer(new byte[frame.length]);
        mask.setMemory(0, frame.length, (byte) -1);
    }

    static List<String> fields(boolean uet) {
        return Stream.concat(IP.stream(), (uet ? UET : ROCE).stream()).toList();
    }

    /** As long as the frame, with ones where it must match. */
    static byte[] of(byte[] frame) {
        Masks masks = new Masks(frame);
        masks.freeIp();
        if (masks.layout.has(Transport.ROCE)) {
            masks.freeRoce();
        } else {
            masks.freeUet();
        }
        return masks.mask.byteArray();
    }

    static FrameLayout layoutOf(byte[] frame) {
        FrameLayout layout = new FrameLayout();
        layout.parse(new UnsafeBuffer(frame), 0, frame.length, frame.length);
        return layout;
    }

    private void freeIp() {
        int ip = layout.networkOffset();
        if (layout.has(Network.IPV4)) {
            free(ip + Ipv4.TRAFFIC_CLASS_OFFSET, 1);
            free(ip + Ipv4.IDENTIFICATION_OFFSET, 2);
            free(ip + Ipv4.TTL_OFFSET, 1);
            free(ip + Ipv4.CHECKSUM_OFFSET, 2);
        } else {
            inMask(new Ipv6(), ip).trafficClass(0).flowLabel(0).hopLimit(0);
        }
        free(layout.transportOffset() + Udp.CHECKSUM_OFFSET, 2);
    }

    private void freeRoce() {
        int at = layout.rdmaOffset();
        Bth bth = inFrame(new Bth(), at);
        freeSourcePort();
        inMask(new Bth(), at).solicitedEvent(false).migrationRequest(false);
        free(at + Bth.FECN_OFFSET, 1);
        free(at + Bth.ACK_REQUEST_OFFSET, 1);
        int aethOffset = Opcode.aethOffset(bth.opcode());
        if (aethOffset != Opcode.ABSENT) {
            Aeth aeth = inMask(new Aeth(), at + aethOffset);
            boolean accepts = inFrame(new Aeth(), at + aethOffset).kind() == Aeth.KIND_ACK;
            if (accepts) {
                aeth.code(0);
            }
            if (!accepts || bth.opcode() != Opcode.ACKNOWLEDGE) {
                aeth.msn(0);
            }
        }
        int trailer = bth.padCount() + Icrc.LENGTH;
        free(layout.end() - trailer, trailer);
    }

    private void freeUet() {
        int at = layout.rdmaOffset();
        int type = Pds.type(new UnsafeBuffer(frame), at);
        if (type == Pds.ACK_CC) {
            free(at + PdsAck.MAX_PSN_RANGE_OFFSET, 1);
            free(at + PdsAck.SERVICE_TIME_OFFSET, PdsAck.CC_LENGTH - PdsAck.SERVICE_TIME_OFFSET);
        } else if (Pds.isRequest(type) || type == Pds.CONTROL) {
            freeSourcePort();
            inMask(new PdsRequest(), at).ackRequest(false);
        }
        free(layout.end() - UetCrc.LENGTH, UetCrc.LENGTH);
    }

    private void freeSourcePort() {
        free(layout.transportOffset() + Udp.SOURCE_PORT_OFFSET, 2);
    }

    private void free(int offset, int length) {
        mask.setMemory(offset, length, (byte) 0);
    }

    private <H extends Header> H inMask(H header, int at) {
        header.wrap(mask, at, frame.length);
        return header;
    }

    private <H extends Header> H inFrame(H header, int at) {
        header.wrap(new UnsafeBuffer(frame), at, frame.length);
        return header;
    }
}
