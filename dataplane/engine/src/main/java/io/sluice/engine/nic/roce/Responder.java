package io.sluice.engine.nic.roce;

import io.sluice.codec.roce.Aeth;
import io.sluice.codec.roce.AtomicEth;
import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Reth;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import org.jspecify.annotations.Nullable;

/** Carries out the requests that an RC queue pair receives, each once and in order. */
final class Responder {
    private final Context context;
    private final ReliablePair pair;
    private final Assembler assembler;
    private final Acknowledger acks;
    private final int mtu;
    private final int rnrTimer;
    private final int resources;

    // Each is made when it is first needed.
    private @Nullable Replier replier;
    private @Nullable ReorderBuffer early;

    private long expected;
    private int messages;

    /** Whether the requester has been told that the expected packet is missing. It is told once. */
    private boolean gapReported;

    private boolean refused;

    Responder(ReliablePair pair, Peer peer) {
        context = pair.context;
        this.pair = pair;
        mtu = peer.mtu();
        rnrTimer = peer.rnrTimer();
        resources = peer.responderResources();
        assembler = new Assembler(pair, mtu);
        acks = new Acknowledger(pair);
        expected = Pair.SEQUENCE_BASE + peer.receivePsn();
    }

    /** True if it keeps the frame. */
    boolean receive(long nowPs, Arrival packet) {
        long sequence = packet.sequenceNear(expected);
        if (sequence > expected) {
            return onEarly(nowPs, packet, sequence);
        }
        if (sequence < expected) {
            onDuplicate(nowPs, packet, sequence);
        } else if (early == null || early.isEmpty()) {
            execute(nowPs, packet);
        } else {
            fillGap(nowPs, packet, early);
        }
        return false;
    }

    void dropHeld(DropReason reason) {
        if (early != null) {
            early.clear(reason);
        }
    }

    /** After a refusal, what came before it is still answered. */
    void onFailed() {
        if (!refused && replier != null && replier.abandon()) {
            acks.abandon();
        }
    }

    void close() {
        acks.close();
        if (replier != null) {
            replier.close();
        }
        if (early != null) {
            early.close();
        }
    }

    private void execute(long nowPs, Arrival packet) {
        gapReported = false;
        Verdict verdict = Assembler.takes(packet.operation()) ? assemble(nowPs, packet) : fetch(packet);
        if (verdict != Verdict.DONE) {
            refuse(nowPs, verdict);
        }
    }

    private Verdict assemble(long nowPs, Arrival packet) {
        Verdict verdict = assembler.accept(packet);
        if (verdict == Verdict.DONE) {
            expected++;
            messages += assembler.isOpen() ? 0 : 1;
            if (packet.asksForAck() || context.acksEveryPacket) {
                acks.acknowledge(nowPs, expected, messages, packet);
            }
        }
        return verdict;
    }

    private Verdict fetch(Arrival packet) {
        if (!isFetch(packet.opcode())
                || assembler.isOpen()
                || packet.payloadLength() != 0
                || resources == 0
                || !replier().hasRoom()) {
            return Verdict.INVALID;
        }
        return packet.opcode() == Opcode.READ_REQUEST ? read(packet.reth()) : atomic(packet);
    }

    private Verdict read(Reth reth) {
        long length = Integer.toUnsignedLong(reth.dmaLength());
        if (length > Ranges.MOST_BYTES) {
            return Verdict.INVALID;
        }
        MemoryRegion region =
                context.adapter.memory().grant(reth.remoteKey(), reth.virtualAddress(), length, Access.REMOTE_READ);
        if (region == null && length != 0) {
            return Verdict.FORBIDDEN;
        }
        context.count(RoceCounter.RX_READ_REQUESTS);
        expected = replier().addRead(expected, ++messages, length == 0 ? null : region, reth);
        return Verdict.DONE;
    }

    private Verdict atomic(Arrival packet) {
        AtomicEth atomic = packet.atomic();
        long address = atomic.virtualAddress();
        if (address % Long.BYTES != 0) {
            return Verdict.INVALID;
        }
        MemoryRegion region =
                context.adapter.memory().grant(atomic.remoteKey(), address, Long.BYTES, Access.REMOTE_ATOMIC);
        if (region == null) {
            return Verdict.FORBIDDEN;
        }
        long offset = address - region.address();
        long original = region.getLong(offset);
        if (packet.opcode() == Opcode.FETCH_ADD) {
            region.putLong(offset, original + atomic.swapOrAdd());
        } else if (original == atomic.compare()) {
            region.putLong(offset, atomic.swapOrAdd());
        }
        context.count(RoceCounter.RX_ATOMIC_REQUESTS);
        replier().addAtomic(expected++, ++messages, original, context.echoesMarks && packet.isMarked());
        return Verdict.DONE;
    }

    private void refuse(long nowPs, Verdict verdict) {
        verdict.count(context);
        if (verdict == Verdict.NOT_READY) {
            gapReported = true;
            acks.refuse(nowPs, expected, messages, Aeth.KIND_RNR_NAK, rnrTimer);
            return;
        }
        int code = switch (verdict) {
            case FORBIDDEN -> Aeth.NAK_REMOTE_ACCESS_ERROR;
            case BAD_BUFFER -> Aeth.NAK_REMOTE_OPERATIONAL_ERROR;
            default -> Aeth.NAK_INVALID_REQUEST;
        };
        acks.refuse(nowPs, expected, messages, Aeth.KIND_NAK, code);
        refused = true;
        pair.fail();
    }

    private void onDuplicate(long nowPs, Arrival packet, long sequence) {
        context.count(RoceCounter.DUPLICATE_REQUEST);
        if (!isFetch(packet.opcode())) {
            acks.acknowledge(nowPs, expected, messages, packet);
        } else if (replier != null) {
            replier.repeat(packet, sequence);
        }
    }

    private boolean onEarly(long nowPs, Arrival packet, long sequence) {
        RoceConfig.Recovery recovery = context.config.recovery();
        if (recovery == RoceConfig.Recovery.GO_BACK_N) {
            reportGap(nowPs);
            return false;
        }
        if (early == null) {
            early = new ReorderBuffer(context, this::onOverdue);
        }
        boolean kept = early.hold(packet.frame(), sequence, expected);
        if (!early.has(sequence)) {
            reportGap(nowPs);
        } else if (recovery == RoceConfig.Recovery.REORDER) {
            early.await(nowPs, expected);
        } else {
            noteGap();
            acks.select(nowPs, expected, sequence, packet);
        }
        return kept;
    }

    private void fillGap(long nowPs, Arrival packet, ReorderBuffer held) {
        boolean isAwaited = gapReported;
        execute(nowPs, packet);
        for (Frame frame = held.take(expected); frame != null; frame = held.take(expected)) {
            execute(nowPs, context.arrival.wrap(frame));
            context.adapter.consume(frame);
        }
        if (isAwaited && !gapReported && !pair.hasFailed()) {
            acks.catchUp(nowPs, expected, messages);
        }
        if (!held.isEmpty() && context.config.recovery() == RoceConfig.Recovery.REORDER) {
            held.await(nowPs, expected);
        }
    }

    private void onOverdue(long nowPs, long gap) {
        if (gap == expected && !gapReported) {
            context.count(RoceCounter.REORDER_TIMEOUTS);
            reportGap(nowPs);
        }
    }

    private void reportGap(long nowPs) {
        if (noteGap()) {
            acks.refuse(nowPs, expected, messages, Aeth.KIND_NAK, Aeth.NAK_SEQUENCE_ERROR);
        }
    }

    /** True if this gap is new. */
    private boolean noteGap() {
        boolean isNew = !gapReported;
        if (isNew) {
            gapReported = true;
            context.count(RoceCounter.OUT_OF_SEQUENCE);
        }
        return isNew;
    }

    private Replier replier() {
        if (replier == null) {
            replier = new Replier(pair, acks, mtu, resources);
            acks.follow(replier);
        }
        return replier;
    }

    private static boolean isFetch(int opcode) {
        return opcode == Opcode.READ_REQUEST || opcode == Opcode.COMPARE_SWAP || opcode == Opcode.FETCH_ADD;
    }
}
