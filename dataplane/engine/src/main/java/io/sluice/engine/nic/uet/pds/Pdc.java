package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.NackCode;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.PdsControl;
import io.sluice.codec.uet.PdsRequest;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.engine.table.Chained;
import io.sluice.engine.timer.Timer;
import org.jspecify.annotations.Nullable;

/** A packet delivery context: one end of it, with a PSN space in each direction. This class keeps its life cycle. */
public final class Pdc extends Chained<Pdc> {
    private enum State {
        FREE,
        OPEN,
        /** The initiator has sent its close command. */
        CLOSING,
        /** The target has acknowledged it, and stays a little to recognise late copies. */
        CLOSED
    }

    final Ends ends = new Ends();
    final Backlog backlog = new Backlog();
    final Outbound outbound;
    final Recovery recovery;
    final Inbound inbound;

    int id;

    /** The peer's ID for it; 0 until the peer has answered. */
    int remoteId;

    int startPsn;
    boolean initiator;
    boolean ordered;
    long key;
    boolean listed;

    /** For control packets, and for all of ROD's. */
    int entropy;

    /** Null while it has sent no message. */
    @Nullable
    Context context;

    private final Delivery pds;
    private final Timer timer;
    private State state = State.FREE;
    private boolean closesWhenIdle;
    private boolean used;
    private long activeAtPs;
    private @Nullable Pdc predecessor;
    private @Nullable Pdc successor;

    Pdc(Delivery pds) {
        this.pds = pds;
        outbound = new Outbound(pds, this);
        recovery = new Recovery(pds, this);
        inbound = new Inbound(pds, this);
        timer = pds.adapter.timers().create(this::onTimer);
    }

    /** Sends read data back; false if a whole PSN range of it waits already. */
    public boolean reply(Message message) {
        if (backlog.size() - outbound.span() >= pds.config.pdcs().psnRange()) {
            return false;
        }
        message.reset();
        send(message);
        return true;
    }

    /** The arriving message with this ID, or null. */
    public @Nullable Reassembly reassembly(int messageId) {
        return inbound.reassembly(messageId);
    }

    public void track(Reassembly message, int messageId) {
        message.messageId = messageId;
        inbound.track(message);
    }

    void open(int localId, Ends peer, boolean asInitiator, boolean inOrder, int firstPsn) {
        id = localId;
        remoteId = 0;
        ends.copyFrom(peer);
        initiator = asInitiator;
        ordered = inOrder;
        startPsn = firstPsn;
        state = State.OPEN;
        closesWhenIdle = false;
        used = asInitiator;
        backlog.reset();
        outbound.reset(firstPsn);
        recovery.reset();
        inbound.reset(firstPsn);
        activeAtPs = pds.adapter.nowPs();
        timer.set(activeAtPs + pds.timing.idlePs());
    }

    boolean isConfirmed() {
        return remoteId != 0;
    }

    boolean mayHavePeer(int peerId) {
        return remoteId == peerId || remoteId == 0;
    }

    void send(Message message) {
        Context joined = context;
        if (joined == null) {
            joined = pds.contexts.join(this, message.mtu());
            context = joined;
            entropy = joined.nextEntropy(pds.adapter.nowPs());
        }
        message.pdc = this;
        backlog.add(message, message.payloadBytes() + (long) message.packets() * pds.nominalBytes(0));
        joined.wake();
    }

    /** New messages go to another PDC, which keeps their order by waiting until this one has delivered its own. */
    void handOverTo(Pdc next) {
        successor = next;
        next.predecessor = this;
        closeSoon();
    }

    boolean waitsForPredecessor() {
        return predecessor != null;
    }

    void closeSoon() {
        closesWhenIdle = true;
        onActivity();
    }

    /** Has the timer look at it again by this time. */
    void watch(long duePs) {
        timer.setNoLaterThan(duePs);
    }

    /** Something has been heard or finished, so it may be time to close or to let a successor start. */
    void onActivity() {
        activeAtPs = pds.adapter.nowPs();
        if ((successor != null && isDrained()) || (state == State.OPEN && isInHurry() && isIdle())) {
            watch(activeAtPs);
        }
    }

    /** Takes a request, or a control packet with a PSN; false if it is of no use. */
    boolean onNumbered(long nowPs, Packet packet, PdsRequest request) {
        if (state == State.CLOSED && !inbound.hasPassed(request.psn())) {
            pds.answers.nack(packet, id, NackCode.CLOSING, 0);
            return false;
        }
        if (!isConfirmed() && !inbound.expects(request.psn())) {
            return false;
        }
        remoteId = request.sourcePdc();
        used = true;
        recovery.onHeard();
        boolean wasOpen = state == State.OPEN;
        boolean useful = inbound.receive(packet, request);
        if (wasOpen && state == State.CLOSED) {
            // The initiator closes only when it has all that it asked for.
            dissolve(true);
            timer.set(nowPs + 4 * pds.timing.timeoutPs());
        }
        onActivity();
        return useful;
    }

    /** Acts on a packet that is new. */
    Semantics.Verdict deliver(Packet packet, boolean inOrder, Response response) {
        if (packet.type == Pds.CONTROL) {
            return onNumberedControl(packet.pds(pds.in.control), inOrder, response);
        }
        if (!initiator) {
            return pds.semantics.onRequest(packet, this, inOrder, response);
        }
        if (response.readFrom(packet, pds.in) && response.hasData()) {
            backlog.onData(response, packet);
            wake();
        }
        response.reset(response.messageId, 0, 0);
        return Semantics.Verdict.DONE;
    }

    /** Takes a control packet without a PSN of its own; false if it is of no use. */
    boolean onControl(long nowPs, Packet packet, PdsControl control) {
        int type = control.controlType();
        // Credit may come for packets that were all trimmed, and so before the peer has a PDC.
        if (type == PdsControl.CREDIT
                && context != null
                && (control.sourcePdc() == 0 || mayHavePeer(control.sourcePdc()))) {
            recovery.onHeard();
            context.onCredit(control.credit());
            return true;
        }
        if (!isConfirmed() || control.sourcePdc() != remoteId) {
            return false;
        }
        activeAtPs = nowPs;
        switch (type) {
            case PdsControl.ACK_REQUEST -> inbound.onAckRequest(packet, control.psn(), control.payload() & 0xFFFF);
            case PdsControl.CLEAR_COMMAND -> inbound.onClear(packet, control.payload());
            case PdsControl.CLEAR_REQUEST -> recovery.sendClear();
            case PdsControl.PROBE -> inbound.onProbe(packet, control.payload(), control.probeOpaque());
            default -> {
                return false;
            }
        }
        return true;
    }

    void wake() {
        if (context != null) {
            context.wake();
        }
    }

    /** Ends it if its close command, the last thing that it sent, has been answered. */
    void endIfClosed() {
        if (state == State.CLOSING && outbound.span() == 0) {
            end(UetCounter.PDCS_CLOSED);
        }
    }

    /** The peer has no such PDC, or does not answer. */
    void fail(boolean peerHasClosed) {
        end(
                peerHasClosed && (state == State.CLOSING || (!initiator && backlog.size() == 0))
                        ? UetCounter.PDCS_CLOSED
                        : UetCounter.PDCS_FAILED);
    }

    private Semantics.Verdict onNumberedControl(PdsControl control, boolean inOrder, Response response) {
        response.reset(0, 0, 0);
        if (control.controlType() == PdsControl.CLOSE_REQUEST && initiator) {
            closesWhenIdle = true;
        } else if (control.controlType() == PdsControl.CLOSE_COMMAND && !initiator) {
            if (!inOrder) {
                return Semantics.Verdict.NO_ROOM;
            }
            inbound.clear(control.psn() - 1);
            state = State.CLOSED;
        }
        return Semantics.Verdict.DONE;
    }

    private void onTimer(long nowPs) {
        if (isDrained()) {
            startSuccessor();
        }
        if (state == State.CLOSED) {
            end(UetCounter.PDCS_CLOSED);
        } else if (outbound.isUnsettled()) {
            recovery.onTimer(nowPs);
        } else {
            onQuiet(nowPs);
        }
    }

    private void onQuiet(long nowPs) {
        // The initiator should be the one to notice, so the target waits longer.
        long waitPs = pds.timing.idlePs() * (initiator ? 1 : 2);
        // An offer of a first PSN must outlast the initiator's longest timeout.
        long duePs = activeAtPs
                + (used ? waitPs : Math.max(waitPs, 2 * Timing.backOff(pds.timing.timeoutPs(), Integer.MAX_VALUE)));
        if (Picos.isBefore(nowPs, duePs) && !(used && isInHurry() && isIdle())) {
            timer.set(duePs);
        } else if (!used) {
            end(UetCounter.PDCS_FAILED);
        } else if (!isIdle()) {
            // Work waits for the peer, which must show that it is still there.
            outbound.sendControl(nowPs, PdsControl.NOOP);
        } else if (initiator) {
            state = State.CLOSING;
            pds.pdcs.unlist(this);
            outbound.sendControl(nowPs, PdsControl.CLOSE_COMMAND);
        } else {
            closesWhenIdle = false;
            outbound.sendControl(nowPs, PdsControl.CLOSE_REQUEST);
        }
    }

    private boolean isInHurry() {
        return closesWhenIdle || (initiator && pds.pdcs.isCrowded());
    }

    private boolean isIdle() {
        return backlog.size() == 0 && outbound.span() == 0;
    }

    private boolean isDrained() {
        return predecessor == null && !backlog.hasUnsent() && outbound.span() == 0;
    }

    private void startSuccessor() {
        Pdc next = successor;
        if (next != null) {
            successor = null;
            next.predecessor = null;
            next.wake();
        }
    }

    private void end(UetCounter how) {
        pds.count(how);
        pds.pdcs.unlist(this);
        state = State.FREE;
        if (predecessor != null) {
            // It ends before its turn, so its successor waits for what it was waiting for.
            predecessor.successor = successor;
            if (successor != null) {
                successor.predecessor = predecessor;
            }
            predecessor = null;
            successor = null;
        }
        startSuccessor();
        dissolve(false);
        timer.cancel();
        pds.pdcs.free(this);
    }

    /** Gives up its messages in both directions. */
    private void dissolve(boolean delivered) {
        outbound.abandon();
        if (context != null) {
            pds.contexts.leave(this, context);
            context = null;
        }
        backlog.abandon(delivered);
        inbound.abandon();
    }
}
