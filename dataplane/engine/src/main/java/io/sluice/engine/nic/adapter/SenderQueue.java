package io.sluice.engine.nic.adapter;

import org.jspecify.annotations.Nullable;

/** Senders in order. It links the senders themselves, so each is in at most one. */
final class SenderQueue {
    private @Nullable Sender head;
    private @Nullable Sender tail;

    boolean isEmpty() {
        return head == null;
    }

    void add(Sender sender) {
        Sender last = tail;
        if (last == null) {
            head = sender;
        } else {
            last.next = sender;
        }
        tail = sender;
    }

    @Nullable
    Sender poll() {
        Sender sender = head;
        if (sender != null) {
            head = sender.next;
            sender.next = null;
            if (head == null) {
                tail = null;
            }
        }
        return sender;
    }
}
