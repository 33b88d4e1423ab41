package io.sluice.engine.nic.roce;

import io.sluice.codec.roce.Opcode;
import io.sluice.codec.roce.Reth;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Status;
import org.jspecify.annotations.Nullable;

/** Checks and places the packets of SENDs and WRITEs, in order. A packet that it refuses has touched no memory. */
final class Assembler {
    private final Context context;
    private final ReceiveQueue buffers;
    private final int mtu;
    private boolean isOpen;
    private boolean isWrite;
    private long received;

    // Of the WRITE in progress.
    private long length;
    private long offset;
    private @Nullable MemoryRegion region;

    Assembler(Pair pair, int mtu) {
        context = pair.context;
        buffers = pair.receiveQueue;
        this.mtu = mtu;
    }

    static boolean takes(int operation) {
        return operation <= Opcode.WRITE_ONLY_WITH_IMMEDIATE;
    }

    /** Whether a message has begun and not ended. */
    boolean isOpen() {
        return isOpen;
    }

    /** Forgets the message in progress. Its buffer takes the next. */
    void abandon() {
        isOpen = false;
    }

    Verdict accept(Arrival packet) {
        boolean first = Opcode.startsMessage(packet.opcode());
        boolean last = Opcode.endsMessage(packet.opcode());
        boolean writes = packet.operation() >= Opcode.WRITE_FIRST;
        int bytes = packet.payloadLength();
        boolean inOrder = first ? !isOpen : isOpen && writes == isWrite;
        boolean sized = last ? bytes <= mtu && (first || bytes > 0) : bytes == mtu;
        if (!inOrder || !sized || !packet.isPadded()) {
            return Verdict.INVALID;
        }
        if (first) {
            received = 0;
            isWrite = writes;
        }
        Verdict verdict = writes ? write(packet, first, last) : send(packet, last);
        if (verdict == Verdict.DONE) {
            context.count(RoceCounter.RX_DATA_PACKETS);
            received += bytes;
            isOpen = !last;
        }
        return verdict;
    }

    private Verdict send(Arrival packet, boolean last) {
        if (buffers.isEmpty()) {
            return Verdict.NOT_READY;
        }
        Status status = buffers.fill(packet, received);
        if (status != Status.SUCCESS) {
            return status == Status.LOC_LEN_ERR ? Verdict.TOO_LONG : Verdict.BAD_BUFFER;
        }
        if (last) {
            buffers.succeed(packet, Operation.RECEIVE, received + packet.payloadLength());
        }
        return Verdict.DONE;
    }

    private Verdict write(Arrival packet, boolean first, boolean last) {
        if (first) {
            aim(packet.reth());
        }
        long after = received + packet.payloadLength();
        if (length > Ranges.MOST_BYTES || (last ? after != length : after >= length)) {
            return Verdict.INVALID;
        }
        MemoryRegion into = region;
        if (length != 0 && (into == null || !into.isRegistered())) {
            return Verdict.FORBIDDEN;
        }
        boolean hasImmediate = packet.hasImmediate();
        if (hasImmediate && buffers.isEmpty()) {
            return Verdict.NOT_READY;
        }
        if (into != null) {
            packet.copyTo(into, offset + received);
        }
        if (hasImmediate) {
            buffers.succeed(packet, Operation.RECEIVE_WRITE, length);
        }
        if (last) {
            context.count(RoceCounter.RX_WRITE_REQUESTS);
            region = null;
            if (into != null) {
                into.written();
            }
        }
        return Verdict.DONE;
    }

    /** An empty WRITE needs no key. */
    private void aim(Reth reth) {
        length = Integer.toUnsignedLong(reth.dmaLength());
        long address = reth.virtualAddress();
        region = length == 0
                ? null
                : context.adapter.memory().grant(reth.remoteKey(), address, length, Access.REMOTE_WRITE);
        offset = region == null ? 0 : address - region.address();
    }
}
