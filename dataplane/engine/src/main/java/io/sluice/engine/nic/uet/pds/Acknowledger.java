package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.path.Csig;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsAck;
import io.sluice.codec.uet.Ses;
import io.sluice.codec.uet.SesResponseHeader;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.uet.PdcConfig;
import io.sluice.engine.nic.uet.UetCounter;
import org.jspecify.annotations.Nullable;

/** Decides when one PDC acknowledges, and builds its ACKs. Every arrival shows in the next one. */
final class Acknowledger {
    /** The unit of an ACK's service time. */
    static final long SERVICE_UNIT_PS = 128 * Picos.NANOSECOND;

    private static final int LEAST_COUNTED_BYTES = 1024;
    private static final int RECEIVED_UNIT_BYTES = 256;

    private final Delivery pds;
    private final Pdc pdc;
    private final Arrivals arrivals;
    private final int thresholdBytes;
    private final int serviceTime;
    private @Nullable Response aside;

    private long receivedBytes;
    private int outOfOrder;
    private int unreportedBytes;
    private int lowestUnreported;
    private int highestUnreported;
    private boolean due;
    private boolean owedWhenGapCloses;

    Acknowledger(Delivery pds, Pdc pdc, Arrivals arrivals) {
        this.pds = pds;
        this.pdc = pdc;
        this.arrivals = arrivals;
        thresholdBytes = pds.config.congestion().needs().contains(Need.EVERY_ACK)
                ? 0
                : pds.config.acks().bytes();
        // A packet is answered as soon as it is acted on, and 0 would mean "not measured".
        serviceTime = Math.clamp(pds.adapter.config().receiveDelayPs() / SERVICE_UNIT_PS, 1, 0xFFFF);
    }

    void reset() {
        receivedBytes = 0;
        outOfOrder = 0;
        unreportedBytes = 0;
        owedWhenGapCloses = false;
    }

    Response setAside(Response response) {
        aside = aside == null ? new Response() : aside;
        aside.copyFrom(response);
        return aside;
    }

    void onAccepted(Packet packet, int psn, boolean asked) {
        due = asked || receivedBytes == 0 || (packet.marked && pds.config.acks().onMark());
        owedWhenGapCloses |= asked;
        if (packet.type != Pds.CONTROL) {
            pds.count(UetCounter.RX_DATA_PACKETS);
            pds.counters.add(UetCounter.RX_MARKED, packet.marked ? 1 : 0);
            receivedBytes += packet.nominalBytes;
        }
        if (unreportedBytes == 0) {
            lowestUnreported = psn;
            highestUnreported = psn;
        } else if (psn - lowestUnreported >= Long.SIZE || highestUnreported - psn >= Long.SIZE) {
            // One bitmap cannot show it with the others, but an ACK of its own names it.
            due = true;
        } else if (psn - highestUnreported > 0) {
            highestUnreported = psn;
        } else if (psn - lowestUnreported < 0) {
            lowestUnreported = psn;
        }
        unreportedBytes += Math.max(packet.nominalBytes, LEAST_COUNTED_BYTES);
        outOfOrder++;
    }

    void acknowledgeIfDue(Packet packet, int psn, Response response) {
        if (!arrivals.hasGap()) {
            outOfOrder = 0;
            due |= owedWhenGapCloses;
            owedWhenGapCloses = false;
        }
        if (due || unreportedBytes >= thresholdBytes || response.isGuaranteed()) {
            repeat(packet, psn, response);
        }
    }

    /** Answers the packet with an ACK for this PSN. */
    void repeat(Packet packet, int psn, Response response) {
        int first = (unreportedBytes > 0 ? highestUnreported : psn) - (Long.SIZE - 1);
        unreportedBytes = 0;
        address(packet);
        boolean hasSes = packet.type != Pds.CONTROL || response.opcode != SesResponseHeader.DEFAULT_RESPONSE;
        if (hasSes ? response.writeTo(pds.wire, pds.out) : pds.wire.begin(Ses.NONE, 0, 0)) {
            fill(packet, first - arrivals.cumulative < 0 ? arrivals.cumulative : first)
                    .ackPsnOffset(psn - arrivals.cumulative)
                    .retransmission(packet.pds(pds.in.request).retransmission())
                    .request(request(response));
            pds.sendAck(packet);
        }
    }

    void answerProbe(Packet packet, int first, int opaque) {
        address(packet);
        if (pds.wire.begin(Ses.NONE, 0, 0)) {
            fill(packet, first).probe(true).probeOpaque(opaque);
            pds.sendUrgent();
        }
    }

    private void address(Packet packet) {
        pds.wire.to(
                pdc.ends,
                pds.controlClass,
                packet.entropy,
                Signals.tagOf(packet) == Csig.NONE ? Pds.ACK_CC : Pds.ACK_CCX);
    }

    private PdsAck fill(Packet packet, int first) {
        pds.count(UetCounter.TX_ACKS);
        PdsAck ack = pds.wire.pds(pds.out.ack);
        long tag = Signals.tagOf(packet);
        if (tag != Csig.NONE) {
            ack.ccType(pds.config.csigAckType()).ccxState(0, tag);
        }
        return ack.marked(packet.marked)
                .cumulativePsn(arrivals.cumulative)
                .sourcePdc(pdc.id)
                .destinationPdc(pdc.remoteId)
                .maxPsnRange(pds.config.pdcs().psnRange() / PdcConfig.RANGE_UNIT)
                .sackPsnOffset(first - arrivals.cumulative)
                .sackBitmap(arrivals.bitmap(first))
                .serviceTime(serviceTime)
                .receivedBytes((int) Math.ceilDiv(receivedBytes, RECEIVED_UNIT_BYTES))
                .outOfOrderCount(outOfOrder);
    }

    private int request(Response response) {
        if (response.isGuaranteed()) {
            return PdsAck.REQUEST_CLEAR;
        }
        return !pdc.initiator && pds.pdcs.acceptsNoMore() ? PdsAck.REQUEST_CLOSE : PdsAck.REQUEST_NOTHING;
    }
}
