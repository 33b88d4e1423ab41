package io.sluice.engine.nic.cm;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.cm.Mad;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.nic.verbs.Access;
import io.sluice.engine.nic.verbs.Completion;
import io.sluice.engine.nic.verbs.CompletionQueue;
import io.sluice.engine.nic.verbs.MemoryRegion;
import io.sluice.engine.nic.verbs.QueuePair;
import io.sluice.engine.nic.verbs.QueuePairConfig;
import io.sluice.engine.nic.verbs.Service;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import java.util.ArrayDeque;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;

/** Sends and receives management datagrams on queue pair 1. */
final class Mailbox {
    private static final int SLOTS = 64;

    /** What does not fit is dropped, as the network might; whatever matters is sent again. */
    private static final int MOST_WAITING = 1 << 16;

    private final Nic nic;
    private final Consumer<Message> receiver;
    private final CompletionQueue completions;
    private final QueuePair queuePair;
    private final MemoryRegion slots;
    private final WorkRequest work = new WorkRequest();
    private final int[] destinations = new int[SLOTS];
    private final ArrayDeque<Integer> freeSlots = new ArrayDeque<>();
    private final ArrayDeque<Message> waiting = new ArrayDeque<>();

    /** The first half of the slots is for sending and the second for receiving. */
    Mailbox(Nic nic, Consumer<Message> receiver) {
        this.nic = nic;
        this.receiver = receiver;
        completions = nic.createCompletionQueue(2 * SLOTS);
        completions.onCompletions(this::poll);
        queuePair = nic.createQueuePair(QueuePairConfig.of(Service.UD, completions)
                .withNumber(Mad.QP)
                .withDatagramKey(Mad.QUEUE_KEY)
                .withSendDepth(SLOTS)
                .withReceiveDepth(SLOTS));
        slots = nic.memory()
                .register(new UnsafeBuffer(new byte[2 * SLOTS * Mad.DATAGRAM_LENGTH]), Set.of(Access.LOCAL_WRITE));
        for (int slot = 0; slot < SLOTS; slot++) {
            destinations[slot] = nic.addressBook().add(new IpAddress(0, 0), Mad.QP, Mad.QUEUE_KEY);
            freeSlots.add(slot);
            expect(SLOTS + slot);
        }
    }

    void send(Message message) {
        if (waiting.size() < MOST_WAITING && nic.sourceFor(message.peer()) != null) {
            waiting.add(message);
            sendWaiting();
        }
    }

    private void sendWaiting() {
        while (!waiting.isEmpty() && !freeSlots.isEmpty()) {
            Message message = waiting.remove();
            int slot = freeSlots.remove();
            nic.addressBook().set(destinations[slot], message.peer(), Mad.QP, Mad.QUEUE_KEY);
            slots.write(offset(slot), message.bytes(), 0, Mad.DATAGRAM_LENGTH);
            queuePair.post(
                    work.send(slots, offset(slot), Mad.DATAGRAM_LENGTH).id(slot).to(destinations[slot]));
        }
    }

    private void expect(int slot) {
        queuePair.post(work.receive(slots, offset(slot), Mad.DATAGRAM_LENGTH).id(slot));
    }

    private void poll() {
        for (Completion done = completions.poll(); done != null; done = completions.poll()) {
            int slot = (int) done.id();
            if (slot < SLOTS) {
                freeSlots.add(slot);
            } else if (!queuePair.hasFailed()) {
                receive(slot, done);
            }
        }
        sendWaiting();
    }

    private void receive(int slot, Completion done) {
        boolean whole = done.status() == Status.SUCCESS && done.length() == Mad.DATAGRAM_LENGTH;
        Message message = new Message(done.source(), new UnsafeBuffer(new byte[Mad.DATAGRAM_LENGTH]));
        slots.read(offset(slot), message.bytes(), 0, Mad.DATAGRAM_LENGTH);
        expect(slot);
        if (whole && message.isCm()) {
            receiver.accept(message);
        }
    }

    private static long offset(int slot) {
        return (long) slot * Mad.DATAGRAM_LENGTH;
    }
}
