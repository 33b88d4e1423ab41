package io.sluice.congestion.dcqcn;

import io.sluice.congestion.state.Snapshot;
import io.sluice.congestion.time.Picos;

/**
 * The receiver's half of DCQCN, for one flow. A marked packet gets a CNP at once if none went in the last interval.
 * Otherwise one CNP is owed, for all such packets, when the interval ends.
 */
public final class NotificationPoint {
    private final long intervalPs;
    private boolean sentAny;
    private long quietUntilPs;

    public NotificationPoint(DcqcnParameters parameters) {
        intervalPs = parameters.cnpIntervalPs();
    }

    /** When the CNP for a packet marked now is due. */
    public long cnpDuePs(long nowPs) {
        return sentAny && Picos.isPending(quietUntilPs, nowPs) ? quietUntilPs : nowPs;
    }

    public void onCnpSent(long nowPs) {
        sentAny = true;
        quietUntilPs = nowPs + intervalPs;
    }

    /** Makes it ready for another flow. */
    public void reset() {
        sentAny = false;
    }

    public void transfer(Snapshot snapshot) {
        sentAny = snapshot.of(sentAny);
        quietUntilPs = snapshot.of(quietUntilPs);
    }
}
