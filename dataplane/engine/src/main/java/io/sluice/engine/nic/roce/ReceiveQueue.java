package io.sluice.engine.nic.roce;

import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.table.Ring;
import java.util.Objects;

/** A queue pair's posted buffers. */
final class ReceiveQueue {
    private final Context context;
    private final Ring<WorkRequest> ring;
    private final CompletionQueue completions;
    private final int number;

    ReceiveQueue(Context context, QueuePairConfig config, int number) {
        this.context = context;
        this.number = number;
        ring = new Ring<>(config.receiveDepth(), WorkRequest::new);
        completions = config.receiveCompletions();
    }

    boolean add(WorkRequest buffer) {
        if (ring.isFull()) {
            return false;
        }
        Objects.requireNonNull(buffer.region());
        ring.add().copyFrom(buffer);
        return true;
    }

    boolean isEmpty() {
        return ring.isEmpty();
    }

    /** Copies a packet's payload into the oldest buffer. If it cannot, that buffer ends with the status returned. */
    Status fill(Arrival packet, long offset) {
        WorkRequest buffer = ring.get(0);
        if (buffer.needsUet()) {
            return fail(Status.LOC_QP_OP_ERR);
        }
        if (!buffer.isLocallyAllowed()) {
            return fail(Status.LOC_PROT_ERR);
        }
        if (offset + packet.payloadLength() > Math.min(buffer.length(), Ranges.MOST_BYTES)) {
            context.count(RoceCounter.RESP_LOCAL_LENGTH_ERROR);
            return fail(Status.LOC_LEN_ERR);
        }
        packet.copyTo(buffer.region(), buffer.offset() + offset);
        return Status.SUCCESS;
    }

    /** Ends the oldest buffer with the message that this packet ends. */
    Completion succeed(Arrival last, Operation operation, long length) {
        Completion done = completions.add(number, ring.remove().id(), operation, Status.SUCCESS, length);
        return last.hasImmediate() ? done.immediate(last.immediate()) : done;
    }

    void flush() {
        while (!ring.isEmpty()) {
            context.count(RoceCounter.RESP_CQE_FLUSH_ERROR);
            fail(Status.WR_FLUSH_ERR);
        }
    }

    private Status fail(Status status) {
        completions.add(number, ring.remove().id(), Operation.RECEIVE, status, 0);
        context.count(RoceCounter.RESP_CQE_ERROR);
        return status;
    }
}
