package io.sluice.codec.roce;

import io.sluice.codec.Frames;
import io.sluice.codec.Header;
import io.sluice.codec.ethernet.Arp;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.ethernet.VlanTag;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.IpProtocol;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Tcp;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.cm.CmConfirmation;
import io.sluice.codec.roce.cm.CmDreq;
import io.sluice.codec.roce.cm.CmIpAddressing;
import io.sluice.codec.roce.cm.CmPath;
import io.sluice.codec.roce.cm.CmRej;
import io.sluice.codec.roce.cm.CmRep;
import io.sluice.codec.roce.cm.CmReq;
import io.sluice.codec.roce.cm.Mad;
import java.util.ArrayList;
import java.util.List;

/** A view of every header in a frame, outermost first. */
final class Dissection {
    private final byte[] frame;
    private final List<Header> headers = new ArrayList<>();

    private Dissection(byte[] frame) {
        this.frame = frame;
    }

    static List<Header> headers(byte[] frame) {
        Dissection dissection = new Dissection(frame);
        dissection.addAll(Frames.layout(frame));
        return dissection.headers;
    }

    static Header viewOf(Extension extension) {
        return switch (extension) {
            case RDETH -> new Rdeth();
            case DETH -> new Deth();
            case XRC_ETH -> new XrcEth();
            case FETH -> new Feth();
            case RETH -> new Reth();
            case ATOMIC_ETH -> new AtomicEth();
            case AETH -> new Aeth();
            case ATOMIC_ACK_ETH -> new AtomicAckEth();
            case IMM_DT -> new ImmDt();
            case IETH -> new Ieth();
        };
    }

    private void addAll(FrameLayout layout) {
        add(new Ethernet(), 0);
        if (layout.tagCount() > 0) {
            add(new VlanTag(), layout.networkOffset() - Short.BYTES - VlanTag.LENGTH);
        }
        switch (layout.network()) {
            case ARP -> add(new Arp(), layout.networkOffset());
            case IPV4 -> add(new Ipv4(), layout.networkOffset());
            case IPV6 -> add(new Ipv6(), layout.networkOffset());
            case GRH -> add(new Grh(), layout.networkOffset());
            default -> {}
        }
        if (layout.transport() == Transport.TCP) {
            add(new Tcp(), layout.transportOffset());
        }
        if (layout.isIp() && layout.ipProtocol() == IpProtocol.UDP && layout.transport() != Transport.NONE) {
            add(new Udp(), layout.transportOffset());
        }
        if (layout.transport() == Transport.ROCE) {
            addRoce(layout.rdmaOffset());
        }
    }

    private void addRoce(int at) {
        Bth bth = add(new Bth(), at);
        for (Extension extension : Extension.values()) {
            int offset = Opcode.offset(bth.opcode(), extension);
            if (offset != Opcode.ABSENT) {
                add(viewOf(extension), at + offset);
            }
        }
        if (bth.opcode() == (Opcode.UD | Opcode.SEND_ONLY) && bth.destinationQp() == Mad.QP) {
            addCm(at + Opcode.headerLength(bth.opcode()));
        }
    }

    private void addCm(int madAt) {
        int at = madAt + Mad.LENGTH;
        switch (add(new Mad(), madAt).attribute()) {
            case Mad.CM_REQ -> {
                add(new CmReq(), at);
                add(new CmPath(), at + CmReq.PRIMARY_PATH_OFFSET);
                add(new CmIpAddressing(), at + CmReq.PRIVATE_DATA_OFFSET);
            }
            case Mad.CM_REP -> add(new CmRep(), at);
            case Mad.CM_REJ -> add(new CmRej(), at);
            case Mad.CM_DREQ -> add(new CmDreq(), at);
            case Mad.CM_RTU, Mad.CM_DREP -> add(new CmConfirmation(), at);
            default -> {}
        }
    }

    private <H extends Header> H add(H header, int offset) {
        headers.add(Frames.view(header, frame, offset));
        return header;
    }
}
