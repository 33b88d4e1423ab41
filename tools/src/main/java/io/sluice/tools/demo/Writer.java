package io.sluice.tools.demo;

import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.Peer;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.Set;
import org.agrona.concurrent.UnsafeBuffer;

/** Keeps a queue pair full of WRITEs, and counts those that complete. It belongs to its NIC's thread. */
final class Writer {
    /** Small, so that a short run's goodput can be read from the completions. */
    static final int MESSAGE_BYTES = 8 << 10;

    /** Enough to fill the link alone, and for four to overflow the switch's queue. */
    private static final int DEPTH = 12;

    private final CompletionQueue completions;
    private final QueuePair queuePair;
    private final MemoryRegion source;
    private final WorkRequest work = new WorkRequest();
    private boolean ready;
    private long deliveredBytes;
    private Status failure = Status.SUCCESS;

    Writer(Nic nic, Service service) {
        completions = nic.createCompletionQueue(DEPTH);
        completions.onCompletions(this::poll);
        queuePair = nic.createQueuePair(QueuePairConfig.of(service, completions).withSendDepth(DEPTH));
        source = nic.memory().register(new UnsafeBuffer(new byte[MESSAGE_BYTES]), Set.of());
    }

    int queuePair() {
        return queuePair.number();
    }

    /** Sends one WRITE, which finds the receiver's MAC address and has the code loaded before anything is measured. */
    void connect(Peer receiver, MemoryRegion target) {
        queuePair.connect(receiver);
        queuePair.post(work.write(source, 0, MESSAGE_BYTES, target.address(), target.key()));
    }

    /** Whether that first WRITE has ended. */
    boolean isReady() {
        return ready;
    }

    void start() {
        for (int i = 0; i < DEPTH; i++) {
            queuePair.post(work);
        }
    }

    long deliveredBytes() {
        return deliveredBytes;
    }

    /** The first error completion, or success. */
    Status failure() {
        return failure;
    }

    private void poll() {
        for (Completion done = completions.poll(); done != null; done = completions.poll()) {
            if (done.status() != Status.SUCCESS && failure == Status.SUCCESS) {
                failure = done.status();
            } else if (ready && failure == Status.SUCCESS) {
                deliveredBytes += MESSAGE_BYTES;
                queuePair.post(work);
            }
            ready = true;
        }
    }
}
