package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.NackCode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.PdsRudi;
import io.sluice.codec.uet.Ses;
import io.sluice.engine.nic.uet.UetCounter;

/** Sends NACKs and control packets. */
final class Answers {
    private final Delivery pds;

    Answers(Delivery pds) {
        this.pds = pds;
    }

    /** Refuses a request or a numbered control packet, whose headers start alike. */
    void nack(Packet packet, int localId, int code, int payload) {
        PdsRequest request = packet.pds(pds.in.request);
        if (begin(packet, code)) {
            pds.out
                    .nack
                    .retransmission(request.retransmission())
                    .psn(request.psn())
                    .sourcePdc(localId)
                    .destinationPdc(request.sourcePdc())
                    .payload(payload);
            pds.sendUrgent();
        }
    }

    void nackTrimmed(Packet packet, int localId) {
        nack(packet, localId, trimCode(packet), 0);
    }

    void nackTrimmedRudi(Packet packet) {
        PdsRudi request = packet.pds(pds.in.rudi);
        if (begin(packet, trimCode(packet))) {
            pds.out.nack.rudi(true).retransmission(request.retransmission()).psn(request.packetId());
            pds.sendUrgent();
        }
    }

    /** Begins a control packet in {@code pds.out.control}; false if there is no memory for it. */
    boolean beginControl(Ends ends, int entropy, int type, int localId, int remoteId) {
        if (!pds.wire.to(ends, pds.controlClass, entropy, Pds.CONTROL).begin(Ses.NONE, 0, 0)) {
            return false;
        }
        pds.wire.pds(pds.out.control).controlType(type).sourcePdc(localId).destinationPdc(remoteId);
        return true;
    }

    /** Sends a control packet that takes no PSN of its own. */
    void control(Pdc pdc, int type, int psn, int payload, int opaque) {
        if (beginControl(pdc.ends, pdc.entropy, type, pdc.id, pdc.remoteId)) {
            pds.out
                    .control
                    .syn(!pdc.isConfirmed())
                    .ackRequest(type == PdsControl.PROBE)
                    .psn(psn)
                    .payload(payload)
                    .probeOpaque(opaque);
            pds.sendUrgent();
        }
    }

    private boolean begin(Packet packet, int code) {
        if (!pds.wire
                .to(packet.ends, pds.controlClass, packet.entropy, Pds.NACK)
                .begin(Ses.NONE, 0, 0)) {
            return false;
        }
        pds.count(UetCounter.TX_NACKS);
        pds.wire.pds(pds.out.nack).code(code).marked(packet.marked);
        return true;
    }

    private static int trimCode(Packet packet) {
        return packet.trimmedAtLastHop ? NackCode.TRIMMED_LAST_HOP : NackCode.TRIMMED;
    }
}
