package io.sluice.engine.frame;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.ip.Tcp;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.cm.Mad;

/** How much of a frame an engine may look at. Given that much and the frame's integrity, it decides as for the whole. */
public final class Headers {
    /** The longest PDS and SES headers together. */
    private static final int UET_BYTES = 84;

    /** Enough for ARP and PFC, and for a TCP header without options. */
    private static final int OTHER_BYTES = 28;

    private Headers() {}

    /** Its headers; or all of it if it is ICMP, RDMA CM or malformed, whose contents are acted on or worth seeing. */
    public static int length(Frame frame) {
        FrameLayout layout = frame.layout();
        int length = switch (layout.transport()) {
            case ROCE ->
                Fields.destinationQp(frame) == Mad.QP
                        ? frame.length()
                        : layout.rdmaOffset() + Opcode.headerLength(Fields.opcode(frame));
            case UET -> layout.rdmaOffset() + UET_BYTES;
            case ICMP -> frame.length();
            case UDP -> layout.transportOffset() + Udp.LENGTH;
            case TCP -> layout.transportOffset() + Tcp.LENGTH;
            case NONE ->
                layout.transportOffset() == FrameLayout.ABSENT
                        ? layout.networkOffset() + OTHER_BYTES
                        : layout.transportOffset();
        };
        return layout.isSound() ? Math.min(length, frame.length()) : frame.length();
    }
}
