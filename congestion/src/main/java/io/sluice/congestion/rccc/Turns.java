package io.sluice.congestion.rccc;

import org.jspecify.annotations.Nullable;

/** Senders waiting their turn, linked through their accounts. */
final class Turns<S> {
    private @Nullable Account<S> first;
    private @Nullable Account<S> last;

    @Nullable
    Account<S> first() {
        return first;
    }

    /** Moves it from wherever it waits to the end of this queue. */
    void add(Account<S> account) {
        account.leaveQueue();
        account.queue = this;
        account.ahead = last;
        if (last == null) {
            first = account;
        } else {
            last.behind = account;
        }
        last = account;
    }

    void remove(Account<S> account) {
        if (account.ahead == null) {
            first = account.behind;
        } else {
            account.ahead.behind = account.behind;
        }
        if (account.behind == null) {
            last = account.ahead;
        } else {
            account.behind.ahead = account.ahead;
        }
        account.queue = null;
        account.ahead = null;
        account.behind = null;
    }
}
