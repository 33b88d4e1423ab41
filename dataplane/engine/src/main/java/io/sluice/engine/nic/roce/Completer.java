package io.sluice.engine.nic.roce;

import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Psn;
import io.sluice.congestion.control.Loss;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import org.jspecify.annotations.Nullable;

/** Acts on the responses to an RC queue pair's requests: places their data, and tells the {@link Requester} the rest. */
final class Completer {
    private static final long NONE = -1;

    private final Context context;
    private final ReliablePair pair;
    private final Requester requester;
    private final int mtu;

    // Both are made at the first gap.
    private @Nullable ReorderBuffer early;
    private @Nullable Scoreboard scoreboard;

    /** The last gap that was acted on. All that was on its way behind it shows it again. */
    private long knownGap = NONE;

    Completer(ReliablePair pair, Requester requester, int mtu) {
        context = pair.context;
        this.pair = pair;
        this.requester = requester;
        this.mtu = mtu;
    }

    /** True if it keeps the frame. */
    boolean receive(long nowPs, Arrival packet) {
        long sequence = packet.sequenceNear(requester.oldest());
        if (sequence < requester.oldest() || sequence >= requester.unsent()) {
            context.count(RoceCounter.STALE_RESPONSES);
            return false;
        }
        boolean kept = false;
        long passed = sequence;
        if (packet.opcode() != Opcode.ACKNOWLEDGE) {
            kept = onData(nowPs, packet, sequence);
        } else if (packet.aeth().kind() == Aeth.KIND_ACK) {
            begin(nowPs, packet, sequence);
            acknowledge(nowPs, ++passed);
        } else if (sequence >= requester.answered()) {
            onNak(nowPs, packet, sequence);
        } else {
            context.count(RoceCounter.STALE_RESPONSES);
        }
        if (requester.oldest() < requester.answered() && !pair.hasFailed()) {
            onMissingData(nowPs, passed > requester.oldest());
        }
        return kept;
    }

    void dropHeld(DropReason reason) {
        if (early != null) {
            early.clear(reason);
        }
    }

    void close() {
        if (early != null) {
            early.close();
        }
    }

    private void begin(long nowPs, Arrival packet, long sequence) {
        if (pair.governor != null) {
            pair.governor.begin(nowPs, sequence, packet);
        }
    }

    /** Takes all before this as answered, gives the feedback, and places the held data whose turn has come. */
    private void acknowledge(long nowPs, long upTo) {
        Frame response = context.arrival.frame();
        requester.onAnswered(nowPs, upTo);
        if (pair.governor != null && !pair.hasFailed()) {
            pair.governor.report(nowPs, response);
        }
        if (early != null) {
            for (Frame frame = early.take(requester.oldest()); frame != null; frame = early.take(requester.oldest())) {
                place(nowPs, context.arrival.wrap(frame), pair.sendQueue.get(0));
                context.adapter.consume(frame);
            }
        }
    }

    private boolean onData(long nowPs, Arrival packet, long sequence) {
        begin(nowPs, packet, sequence);
        requester.onAnswered(nowPs, sequence);
        if (pair.hasFailed()) {
            return false;
        }
        Work work = pair.sendQueue.find(sequence);
        boolean kept = false;
        if (!fits(packet, work, sequence)) {
            requester.refuse(nowPs, work, Status.BAD_RESP_ERR);
        } else if (sequence == requester.oldest()) {
            place(nowPs, packet, work);
        } else if (context.config.recovery() != RoceConfig.Recovery.GO_BACK_N) {
            kept = early().hold(packet.frame(), sequence, requester.oldest());
            if (kept && pair.governor != null) {
                pair.governor.onDelivered(sequence, sequence + 1);
            }
        }
        acknowledge(nowPs, sequence);
        return kept;
    }

    /** A READ response may have any of the four opcodes, since Soft-RoCE and the standard differ on a resumed READ's. */
    private boolean fits(Arrival packet, Work work, long sequence) {
        int opcode = packet.opcode();
        if (!work.fetches
                || (Opcode.aethOffset(opcode) != Opcode.ABSENT && packet.aeth().kind() != Aeth.KIND_ACK)) {
            return false;
        }
        if (work.request.operation() != Operation.READ) {
            return opcode == Opcode.ATOMIC_ACKNOWLEDGE && packet.payloadLength() == 0;
        }
        long left = work.request.length() - (sequence - work.first) * mtu;
        return opcode != Opcode.ATOMIC_ACKNOWLEDGE && packet.payloadLength() == Math.min(left, mtu);
    }

    private void place(long nowPs, Arrival packet, Work work) {
        WorkRequest request = work.request;
        if (!request.region().isRegistered()) {
            requester.refuse(nowPs, work, Status.LOC_PROT_ERR);
            return;
        }
        if (packet.opcode() == Opcode.ATOMIC_ACKNOWLEDGE) {
            request.region().putLong(request.offset(), packet.atomicAck().original());
        } else {
            context.count(RoceCounter.RX_DATA_PACKETS);
            packet.copyTo(request.region(), request.offset() + (requester.oldest() - work.first) * mtu);
        }
        requester.onPlaced(nowPs);
    }

    private void onNak(long nowPs, Arrival packet, long sequence) {
        Aeth aeth = packet.aeth();
        int kind = aeth.kind();
        int code = aeth.code();
        boolean isGap = kind == Aeth.KIND_NAK && code == Aeth.NAK_SEQUENCE_ERROR;
        long held = isGap && packet.isSelective() ? sequence + Psn.distance((int) sequence, aeth.msn()) : NONE;
        boolean isSelective = held > sequence && held < requester.unsent();
        begin(nowPs, packet, isSelective ? held : NONE);
        if (isSelective && repeatsSelectively()) {
            Work work = pair.sendQueue.find(held);
            scoreboard().onHeld(held, requester.endOfRequest(work, held));
            if (pair.governor != null && !work.fetches) {
                pair.governor.onDelivered(held, held + 1);
            }
        }
        acknowledge(nowPs, sequence);
        if (pair.hasFailed()) {
            return;
        }
        if (isGap) {
            onSequenceNak(nowPs, sequence, isSelective);
        } else if (kind == Aeth.KIND_RNR_NAK) {
            onNotReady(nowPs, sequence, code);
        } else {
            requester.refuse(nowPs, pair.sendQueue.find(sequence), statusOf(kind, code));
        }
    }

    private void onSequenceNak(long nowPs, long sequence, boolean isSelective) {
        context.count(RoceCounter.PACKET_SEQ_ERR);
        if (isSelective && repeatsSelectively()) {
            requester.wake();
        } else if (!requester.retries().wasRefused(sequence) && !(isSelective && knownGap == requester.oldest())) {
            // Soft-RoCE follows an RNR NAK with this one, for the packets that were behind the refused one.
            knownGap = requester.oldest();
            requester.retry(nowPs, Loss.GAP);
        }
    }

    private void onNotReady(long nowPs, long sequence, int code) {
        context.count(RoceCounter.RNR_NAK_RETRY_ERR);
        if (requester.retries().isWaiting()) {
            return;
        }
        if (requester.retries().awaitReceiver(nowPs, sequence, code)) {
            knownGap = requester.oldest();
            requester.goBack(nowPs, null);
        } else {
            requester.refuse(nowPs, pair.sendQueue.find(sequence), Status.RNR_RETRY_EXC_ERR);
        }
    }

    /**
     * The data of a READ or an atomic is behind a later response. Unless this very response skipped it, it may be on its way,
     * having been asked for again.
     */
    private void onMissingData(long nowPs, boolean skipped) {
        if (context.config.recovery() == RoceConfig.Recovery.REORDER) {
            early().await(nowPs, requester.oldest());
        } else if (skipped && repeatsSelectively()) {
            scoreboard();
            noteGap();
            requester.wake();
        } else if (skipped) {
            askAgain(nowPs);
        }
    }

    private void onOverdue(long nowPs, long gap) {
        if (gap == requester.oldest() && !pair.hasFailed()) {
            context.count(RoceCounter.REORDER_TIMEOUTS);
            askAgain(nowPs);
        }
    }

    private void askAgain(long nowPs) {
        if (noteGap()) {
            requester.retry(nowPs, Loss.GAP);
        }
    }

    /** True if this gap is new. */
    private boolean noteGap() {
        boolean isNew = knownGap != requester.oldest();
        if (isNew) {
            knownGap = requester.oldest();
            context.count(RoceCounter.IMPLIED_NAK_SEQ_ERR);
        }
        return isNew;
    }

    private boolean repeatsSelectively() {
        return context.config.recovery() == RoceConfig.Recovery.SELECTIVE_REPEAT;
    }

    private ReorderBuffer early() {
        if (early == null) {
            early = new ReorderBuffer(context, this::onOverdue);
        }
        return early;
    }

    private Scoreboard scoreboard() {
        if (scoreboard == null) {
            scoreboard = new Scoreboard(context.config.span(), pair.sendQueue, early());
            requester.repeatBy(scoreboard);
        }
        return scoreboard;
    }

    private static Status statusOf(int kind, int code) {
        return switch (kind == Aeth.KIND_NAK ? code : -1) {
            case Aeth.NAK_INVALID_REQUEST -> Status.REM_INV_REQ_ERR;
            case Aeth.NAK_REMOTE_ACCESS_ERROR -> Status.REM_ACCESS_ERR;
            case Aeth.NAK_REMOTE_OPERATIONAL_ERROR -> Status.REM_OP_ERR;
            default -> Status.BAD_RESP_ERR;
        };
    }
}
