package io.sluice.congestion.rccc;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link RcccReceiver} knows of one sender.
 *
 * @param <S> the transport's own record of that sender
 */
public final class Account<S> {
    private final S sender;

    int granted;
    int target;
    boolean heard;

    @Nullable
    Turns<S> queue;

    @Nullable
    Account<S> ahead;

    @Nullable
    Account<S> behind;

    public Account(S sender) {
        this.sender = sender;
    }

    public S sender() {
        return sender;
    }

    /** The {@code credit} field for this sender: all that it has been granted. */
    public int credit() {
        return granted;
    }

    /** The units that it has asked for and not been granted; negative if it has credit in advance. */
    int wanted() {
        return CreditUnits.distance(granted, target);
    }

    void leaveQueue() {
        if (queue != null) {
            queue.remove(this);
        }
    }
}
