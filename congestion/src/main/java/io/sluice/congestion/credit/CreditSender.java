package io.sluice.congestion.credit;

import io.sluice.congestion.state.Snapshot;

/** The sending end. It has no credit until the receiver grants some, so only the receiver knows the buffer. */
public final class CreditSender {
    private final CreditUnit unit;
    private int spent;
    private int available;

    public CreditSender() {
        this(CreditUnit.DEFAULT);
    }

    public CreditSender(CreditUnit unit) {
        this.unit = unit;
    }

    public void onLimit(int limit, int capacity) {
        int granted = Credits.distance(spent, limit);
        // More than the whole buffer means that one end has restarted. Our next report of credits spent mends that.
        available = granted > capacity ? 0 : granted;
    }

    public boolean canSend(int frameBytes) {
        return unit.costOf(frameBytes) <= available;
    }

    public void onSent(int frameBytes) {
        int cost = unit.costOf(frameBytes);
        spent += cost;
        available -= cost;
    }

    /** The count to report, in order with the frames. */
    public int spent() {
        return spent;
    }

    /** The link went down: whoever is there next must grant anew. */
    public void forgetLimit() {
        available = 0;
    }

    public void transfer(Snapshot snapshot) {
        spent = snapshot.of(spent);
        available = snapshot.of(available);
    }
}
