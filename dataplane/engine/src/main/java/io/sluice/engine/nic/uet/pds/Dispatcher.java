package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.NackCode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.codec.uet.UetCrc;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.Integrity;
import io.sluice.engine.nic.tss.TssEndpoint;
import io.sluice.engine.nic.uet.UetCounter;
import org.jspecify.annotations.Nullable;

/** Checks each frame that comes in, and finds the part of the PDS that it is for. */
final class Dispatcher {
    private final Delivery pds;
    private final Packet packet = new Packet();
    private final UetCrc crc = new UetCrc();

    Dispatcher(Delivery pds) {
        this.pds = pds;
    }

    void receive(long nowPs, Frame frame) {
        packet.readEnvelope(frame, pds.config.dscps());
        if (!isIntact(frame)) {
            drop(frame, UetCounter.RX_BAD_CHECK, DropReason.BAD_CHECKSUM);
        } else if (!packet.readPrologue(pds.wire.trailerBytes())) {
            drop(frame, UetCounter.RX_MALFORMED, DropReason.BAD_TRANSPORT);
        } else if (packet.trimmed) {
            onTrimmed(nowPs);
            pds.adapter.consume(frame);
        } else if (!dispatch(nowPs)) {
            drop(frame, UetCounter.RX_STRAY, DropReason.NO_QUEUE_PAIR);
        } else if (!packet.kept) {
            pds.adapter.consume(frame);
        }
    }

    private boolean isIntact(Frame frame) {
        if (frame.integrity() == Integrity.BAD || (Fields.isIpv4(frame) && !Fields.hasValidChecksum(frame))) {
            return false;
        }
        TssEndpoint tss = pds.tss;
        if (tss != null) {
            return tss.open(frame, packet.trimmed).isDecrypted();
        }
        return packet.trimmed
                || !pds.config.crc()
                || frame.length() < frame.layout().end()
                || crc.verify(frame.buffer(), frame.offset(), frame.layout());
    }

    private void drop(Frame frame, UetCounter counter, DropReason reason) {
        pds.count(counter);
        pds.adapter.drop(frame, reason);
    }

    /** False if nothing here could use the packet. */
    private boolean dispatch(long nowPs) {
        return switch (packet.type) {
            case Pds.ACK, Pds.ACK_CC, Pds.ACK_CCX -> onAck(nowPs);
            case Pds.NACK, Pds.NACK_CCX -> onNack(nowPs);
            case Pds.CONTROL -> onControl(nowPs);
            case Pds.RUDI_REQUEST, Pds.UUD_REQUEST -> pds.connectionless().onRequest(packet);
            case Pds.RUDI_RESPONSE -> pds.connectionless().onResponse(nowPs, packet);
            default -> onNumbered(nowPs, isOrdered(packet.type));
        };
    }

    private boolean onAck(long nowPs) {
        PdsAck ack = packet.pds(pds.in.ack);
        Pdc pdc = pds.pdcs.find(ack.destinationPdc(), packet.ends);
        return pdc != null
                && ack.sourcePdc() != 0
                && pdc.mayHavePeer(ack.sourcePdc())
                && pdc.recovery.onAck(nowPs, packet, ack);
    }

    private boolean onNack(long nowPs) {
        PdsNack nack = packet.pds(pds.in.nack);
        if (nack.rudi()) {
            return pds.connectionless().onNack(nowPs, packet, nack);
        }
        Pdc pdc = pds.pdcs.find(nack.destinationPdc(), packet.ends);
        return pdc != null
                && (nack.sourcePdc() == 0 || pdc.mayHavePeer(nack.sourcePdc()))
                && pdc.recovery.onNack(nowPs, packet, nack);
    }

    private boolean onControl(long nowPs) {
        PdsControl control = packet.pds(pds.in.control);
        Grants grants = pds.grants;
        return switch (control.controlType()) {
            case PdsControl.NOOP, PdsControl.NEGOTIATION, PdsControl.CLOSE_COMMAND, PdsControl.CLOSE_REQUEST ->
                onNumbered(nowPs, control.rod());
            case PdsControl.CREDIT_REQUEST -> grants != null && grants.onRequest(nowPs, packet, control);
            default -> {
                Pdc pdc = control.syn() ? null : pds.pdcs.find(control.destinationPdc(), packet.ends);
                yield pdc != null && pdc.onControl(nowPs, packet, control);
            }
        };
    }

    /** A request, or a control packet with a PSN, whose header starts the same way. */
    private boolean onNumbered(long nowPs, boolean ordered) {
        PdsRequest request = packet.pds(pds.in.request);
        if (request.sourcePdc() == 0) {
            return false;
        }
        Pdc pdc = request.syn() ? pds.pdcs.accept(nowPs, packet, request, ordered) : established(request);
        if (pdc == null) {
            return request.syn();
        }
        if (packet.type != Pds.CONTROL && ordered != pdc.ordered) {
            pds.answers.nack(packet, 0, NackCode.PDC_MODE_MISMATCH, 0);
            return false;
        }
        if (pds.grants != null && hasCreditTarget(packet.type)) {
            pds.grants.onPacket(nowPs, packet, request, pdc.id);
        }
        return pdc.onNumbered(nowPs, packet, request);
    }

    private @Nullable Pdc established(PdsRequest request) {
        Pdc pdc = pds.pdcs.find(request.destinationPdc(), packet.ends);
        if (pdc == null || !pdc.mayHavePeer(request.sourcePdc())) {
            pds.answers.nack(
                    packet, 0, pdc == null ? NackCode.INVALID_DESTINATION_PDC : NackCode.PDC_HEADER_MISMATCH, 0);
            return null;
        }
        return pdc;
    }

    /** Nothing has checked a trimmed packet's bytes, so it gets a harmless answer and opens no PDC. */
    private void onTrimmed(long nowPs) {
        pds.count(UetCounter.RX_TRIMMED);
        if (packet.type == Pds.RUDI_REQUEST) {
            pds.answers.nackTrimmedRudi(packet);
        } else if (Pds.isRequest(packet.type)) {
            PdsRequest request = packet.pds(pds.in.request);
            Pdc pdc = request.syn()
                    ? pds.pdcs.findAccepted(packet, request)
                    : pds.pdcs.find(request.destinationPdc(), packet.ends);
            int localId = pdc != null && pdc.remoteId == request.sourcePdc() ? pdc.id : 0;
            if (pdc != null && localId != 0) {
                pdc.inbound.onTrimmed(request.psn());
            }
            pds.answers.nackTrimmed(packet, localId);
            if (pds.grants != null && hasCreditTarget(packet.type)) {
                pds.grants.onPacket(nowPs, packet, request, localId);
            }
        }
    }

    private static boolean isOrdered(int type) {
        return type == Pds.ROD_REQUEST || type == Pds.ROD_CC_REQUEST;
    }

    private static boolean hasCreditTarget(int type) {
        return type == Pds.RUD_CC_REQUEST || type == Pds.ROD_CC_REQUEST;
    }
}
