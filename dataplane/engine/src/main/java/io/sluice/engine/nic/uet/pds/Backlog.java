package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.ReturnCode;
import io.sluice.engine.table.Chain;
import org.jspecify.annotations.Nullable;

/** The messages of one PDC that the SES has not taken back, in order. */
final class Backlog {
    private static final int ID_MASK = 0xFFFF;

    private final Chain<Message> messages = new Chain<>();
    private @Nullable Message current;
    private long bytes;
    private long lifetimePackets;
    private int lastId;
    private int awaited;

    void reset() {
        bytes = 0;
        lifetimePackets = 0;
        lastId = 0;
        awaited = 0;
    }

    void add(Message message, long nominalBytes) {
        // Only a message that outlasts a whole round of IDs can have the next one.
        Message oldest = messages.first();
        do {
            lastId++;
        } while (oldest != null && lastId - oldest.id > ID_MASK && isAwaited(lastId));
        message.id = lastId;
        message.backlogBytes = nominalBytes;
        bytes += nominalBytes;
        lifetimePackets += message.packets();
        messages.add(message);
        if (current == null) {
            current = message;
        }
    }

    int size() {
        return messages.size();
    }

    /** About what has not been sent yet, in nominal bytes. */
    long bytes() {
        return bytes;
    }

    long lifetimePackets() {
        return lifetimePackets;
    }

    /** The packets whose data has not come back yet. */
    int awaited() {
        return awaited;
    }

    boolean hasUnsent() {
        return current != null;
    }

    /** The message whose packet is next. Those that have been cut short are passed over. */
    @Nullable
    Message current() {
        for (Message message = current; message != null && message.sent >= message.packets(); message = current) {
            pass(message);
            message.settle();
        }
        return current;
    }

    void onSent(Message message, int nominalBytes) {
        long share = Math.min(nominalBytes, message.backlogBytes);
        message.backlogBytes -= share;
        bytes -= share;
        message.unanswered++;
        if (message.readsData()) {
            message.awaited++;
            awaited++;
        }
        if (++message.sent == message.packets()) {
            pass(message);
        }
    }

    /** A packet has had its response; null stands for the default one. */
    void onAnswered(Message message, @Nullable Response response, Packet packet) {
        if (response != null) {
            if (message.awaited > 0 && (response.hasData() || response.returnCode() != ReturnCode.OK)) {
                message.awaited--;
                awaited--;
            }
            message.onResponse(response, packet);
        }
        message.unanswered--;
        message.settle();
    }

    /** Read data has come in the other direction. */
    void onData(Response response, Packet packet) {
        Message message = findAwaited(response.messageId);
        if (message != null) {
            message.awaited--;
            awaited--;
            message.onResponse(response, packet);
            message.settle();
        }
    }

    void release(Message message) {
        messages.remove(message);
    }

    void abandon(boolean delivered) {
        current = null;
        for (Message message = messages.poll(); message != null; message = messages.poll()) {
            message.pdc = null;
            if (delivered) {
                message.onDelivered();
            } else {
                message.onUndeliverable();
            }
        }
    }

    private void pass(Message message) {
        bytes -= message.backlogBytes;
        message.passed = true;
        current = message.behind();
    }

    private boolean isAwaited(int id) {
        return findAwaited(id) != null;
    }

    private @Nullable Message findAwaited(int id) {
        for (Message message = messages.first();
                message != null && (message.sent > 0 || message.passed);
                message = message.behind()) {
            if (((message.id ^ id) & ID_MASK) == 0 && message.awaited > 0) {
                return message;
            }
        }
        return null;
    }
}
