package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.NackCode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsNack;
import io.sluice.codec.uet.PdsRudi;
import io.sluice.congestion.spray.PathChooser;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.adapter.Adapter;
import io.sluice.engine.nic.adapter.Outbox;
import io.sluice.engine.nic.adapter.Sender;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.table.Chain;
import io.sluice.engine.timer.Timer;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * RUDI and UUD, which have no PDC and no congestion control. A NIC's RUDI packets share one fixed window: a
 * bandwidth-delay product, and at most a PSN range of them.
 */
final class Connectionless extends Sender {
    private static final int OUTBOX_FRAMES = 4096;

    private final Delivery pds;
    private final PathChooser paths;
    private final Timer timer;
    private final Outbox readData;
    private final long windowBytes;
    private final Chain<Message> datagrams = new Chain<>();
    private final Chain<Message> requests = new Chain<>();
    private final Int2ObjectHashMap<Slot> byId = new Int2ObjectHashMap<>();
    private final Chain<Slot> flight = new Chain<>();
    private final Chain<Slot> lost = new Chain<>();
    private final Chain<Slot> spare = new Chain<>();
    private final Ends silent = new Ends();
    private int lastPacketId;
    private int lastMessageId;

    Connectionless(Delivery pds) {
        super(false);
        this.pds = pds;
        Adapter adapter = pds.adapter;
        int priority = adapter.priorityOf(pds.dataClass, true);
        priority(priority);
        paths = pds.config.spraying().create(adapter.random());
        timer = adapter.timers().create(this::onTimer);
        readData = adapter.outbox(priority, OUTBOX_FRAMES);
        windowBytes = pds.line("rudi", 0).bdpBytes();
        lastPacketId = (int) adapter.random().nextLong();
    }

    void submit(Message message) {
        message.id = ++lastMessageId;
        (message.service == Service.UUD ? datagrams : requests).add(message);
        pds.adapter.wake(this);
    }

    /** Acts on a request, whether or not it has come before. */
    boolean onRequest(Packet packet) {
        Response response = pds.response;
        pds.count(UetCounter.RX_DATA_PACKETS);
        if (pds.semantics.onRequest(packet, null, true, response) == Semantics.Verdict.NO_BUFFER) {
            pds.count(UetCounter.RX_NO_BUFFER);
        }
        if (packet.type == Pds.UUD_REQUEST) {
            return true;
        }
        boolean hasData = response.hasData();
        pds.wire.to(packet.ends, hasData ? pds.dataClass : pds.controlClass, packet.entropy, Pds.RUDI_RESPONSE);
        if (response.writeTo(pds.wire, pds.out)) {
            PdsRudi request = packet.pds(pds.in.rudi);
            pds.wire
                    .pds(pds.out.rudi)
                    .packetId(request.packetId())
                    .retransmission(request.retransmission())
                    .marked(packet.marked);
            pds.count(UetCounter.TX_ACKS);
            if (hasData) {
                pds.sendBy(readData);
            } else {
                pds.sendUrgent();
            }
        }
        return true;
    }

    boolean onResponse(long nowPs, Packet packet) {
        PdsRudi header = packet.pds(pds.in.rudi);
        Slot slot = find(header.packetId(), packet);
        if (slot == null || !pds.response.readFrom(packet, pds.in)) {
            return false;
        }
        pds.count(UetCounter.RX_ACKS);
        paths.onOutcome(
                nowPs, packet.entropy, header.marked() ? PathChooser.Outcome.MARKED : PathChooser.Outcome.CLEAN);
        Message message = free(slot);
        message.onResponse(pds.response, packet);
        message.settle();
        return true;
    }

    boolean onNack(long nowPs, Packet packet, PdsNack nack) {
        Slot slot = find(nack.psn(), packet);
        if (slot == null || slot.state != Slot.State.IN_FLIGHT || slot.hasOutrun(nack.retransmission())) {
            return false;
        }
        pds.count(UetCounter.RX_NACKS);
        if (nack.code() == NackCode.TRIMMED) {
            paths.onOutcome(nowPs, packet.entropy, PathChooser.Outcome.NACKED);
        }
        if (Reaction.to(nack.code()) == Reaction.RESEND) {
            lose(slot);
        }
        return true;
    }

    @Override
    protected @Nullable Frame poll(long nowPs) {
        Frame frame = null;
        while (frame == null && !datagrams.isEmpty()) {
            frame = sendDatagram(nowPs, Objects.requireNonNull(datagrams.poll()));
        }
        Slot slot = frame != null ? null : lost.isEmpty() ? nextNew() : lost.poll();
        return slot == null ? frame : send(nowPs, slot);
    }

    private @Nullable Frame sendDatagram(long nowPs, Message message) {
        Frame frame = null;
        if (message.packets() > 0) {
            message.write(0, pds.wire.to(message.ends, pds.dataClass, paths.next(nowPs), Pds.UUD_REQUEST), pds.out);
            pds.count(UetCounter.TX_REQUESTS);
            frame = pds.wire.finish();
        }
        message.onDelivered();
        return frame;
    }

    private @Nullable Slot nextNew() {
        Message message = requests.first();
        for (; message != null && message.sent >= message.packets(); message = requests.first()) {
            pass(message);
            message.settle();
        }
        if (message == null
                || byId.size()
                        >= Math.clamp(
                                windowBytes / message.mtu(),
                                1,
                                pds.config.pdcs().psnRange())) {
            return null;
        }
        Slot recycled = spare.poll();
        Slot slot = (recycled != null ? recycled : new Slot()).reset(++lastPacketId, message, message.sent++);
        byId.put(slot.psn, slot);
        message.unanswered++;
        if (message.sent == message.packets()) {
            pass(message);
        }
        return slot;
    }

    private @Nullable Frame send(long nowPs, Slot slot) {
        Message message = Objects.requireNonNull(slot.message);
        slot.entropy = paths.next(nowPs);
        message.write(slot.index, pds.wire.to(message.ends, pds.dataClass, slot.entropy, Pds.RUDI_REQUEST), pds.out);
        if (pds.wire.hasFrame()) {
            pds.wire.pds(pds.out.rudi).packetId(slot.psn).retransmission(slot.sends > 0);
        }
        pds.count(slot.sends++ == 0 ? UetCounter.TX_REQUESTS : UetCounter.RETRANSMITTED_PACKETS);
        slot.state = Slot.State.IN_FLIGHT;
        slot.sentAtPs = nowPs;
        flight.add(slot);
        timer.setNoLaterThan(deadline(slot));
        return pds.wire.finish();
    }

    private void onTimer(long nowPs) {
        for (Slot slot = flight.first(); slot != null; ) {
            Slot next = slot.behind();
            if (Picos.isBefore(nowPs, deadline(slot))) {
                timer.setNoLaterThan(deadline(slot));
            } else if (slot.timeouts++ < pds.timing.retries()) {
                pds.count(UetCounter.TIMEOUTS);
                paths.onOutcome(nowPs, slot.entropy, PathChooser.Outcome.TIMED_OUT);
                lose(slot);
            } else {
                giveUpPeerOf(Objects.requireNonNull(slot.message));
                next = flight.first();
            }
            slot = next;
        }
    }

    /** As with a PDC, the work that waits for the same peer fails too, or each message would hold the window as long. */
    private void giveUpPeerOf(Message failed) {
        silent.copyFrom(failed.ends);
        giveUp(failed);
        for (Message message = requests.first(); message != null; ) {
            Message next = message.behind();
            if (message.ends.hasPeerOf(silent)) {
                giveUp(message);
            }
            message = next;
        }
    }

    private void giveUp(Message message) {
        freeAll(flight, message);
        freeAll(lost, message);
        if (!message.passed) {
            pass(message);
        }
        message.onUndeliverable();
    }

    private void freeAll(Chain<Slot> slots, Message message) {
        for (Slot slot = slots.first(); slot != null; ) {
            Slot next = slot.behind();
            if (message.equals(slot.message)) {
                free(slot);
            }
            slot = next;
        }
    }

    private @Nullable Slot find(int packetId, Packet packet) {
        Slot slot = byId.get(packetId);
        return slot != null && Objects.requireNonNull(slot.message).ends.hasPeerOf(packet.ends) ? slot : null;
    }

    private void lose(Slot slot) {
        flight.remove(slot);
        slot.state = Slot.State.LOST;
        lost.add(slot);
        pds.adapter.wake(this);
    }

    private Message free(Slot slot) {
        (slot.state == Slot.State.LOST ? lost : flight).remove(slot);
        byId.remove(slot.psn);
        spare.add(slot);
        if (!requests.isEmpty()) {
            pds.adapter.wake(this);
        }
        Message message = Objects.requireNonNull(slot.message);
        message.unanswered--;
        return message;
    }

    private void pass(Message message) {
        requests.remove(message);
        message.passed = true;
    }

    private long deadline(Slot slot) {
        return slot.sentAtPs + Timing.backOff(pds.timing.timeoutPs(), slot.timeouts);
    }
}
