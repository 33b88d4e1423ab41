package io.sluice.congestion.rccc;

import io.sluice.congestion.control.Connection;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import org.jspecify.annotations.Nullable;

/**
 * Shares the receiver's line among the senders of one class, by granting credit in turn at the line's rate.
 *
 * @param <S> the transport's record of a sender
 */
public final class RcccReceiver<S> {
    /** Four packets of 4 KiB. */
    public static final int GRANT_BYTES = 16_384;
    /** The share of the line that is granted. */
    public static final double LINE_SHARE = 0.99;

    /** A turn that grants nothing still sends a packet, and takes the time of this many bytes. */
    private static final int EMPTY_TURN_BYTES = 1024;
    /** A target this far from the credit, 256 MiB, means that one end has started afresh. */
    private static final int OUT_OF_STEP = 1 << 20;

    private final Turns<S> active = new Turns<>();
    private final Turns<S> idle = new Turns<>();
    private final double rateBps;
    private final int grantUnits;
    private final int windowUnits;
    private final @Nullable Oversubscription fabric;
    private long freeAtPs;
    private boolean hasGranted;

    /**
     * A receiver on this line.
     *
     * @param fabric slows the grants when the fabric is congested; for use without a window at the senders
     */
    public RcccReceiver(Connection line, int grantBytes, double lineShare, @Nullable Oversubscription fabric) {
        if (grantBytes <= 0 || !(lineShare > 0 && lineShare <= 1)) {
            throw new IllegalArgumentException("RCCC: a grant must be above 0, and its share of the line up to 1");
        }
        this.fabric = fabric;
        rateBps = (double) line.lineRateBps() * lineShare;
        grantUnits = CreditUnits.of(grantBytes);
        windowUnits = CreditUnits.of(Math.max(line.packetBytes(), line.bdpBytes() * 3 / 2));
    }

    /** A whole request has come, with this {@code credit_target}. */
    public void onPacket(long nowPs, Account<S> from, int target, boolean marked) {
        if (fabric != null) {
            fabric.onPacket(nowPs, marked);
        }
        if (raiseTarget(from, target) && from.wanted() > 0) {
            activate(from);
        }
    }

    /** A trimmed request has come, so its sender will send again. */
    public void onTrimmed(long nowPs, Account<S> from, int target, boolean lastHop) {
        if (fabric != null) {
            fabric.onTrimmed(nowPs, lastHop);
        }
        onRequest(from, target);
    }

    /** A credit request has come. It gets a turn even if it asks for nothing new, because a grant may have been lost. */
    public void onRequest(Account<S> from, int target) {
        raiseTarget(from, target);
        activate(from);
    }

    /** Forgets a sender. Its account may then serve another. */
    public void close(Account<S> account) {
        account.leaveQueue();
        account.granted = 0;
        account.target = 0;
        account.heard = false;
    }

    public boolean hasWaiting() {
        return active.first() != null || idle.first() != null;
    }

    /** When {@link #grant} is next due, if a sender {@linkplain #hasWaiting waits}. */
    public long nextGrantPs(long nowPs) {
        return isBusy(nowPs) ? freeAtPs : nowPs;
    }

    /** Gives the next sender its turn. Returns the account whose credit is to be sent, or null if none is due. */
    public @Nullable Account<S> grant(long nowPs) {
        Account<S> asking = active.first();
        Account<S> account = asking != null ? asking : idle.first();
        if (account == null || isBusy(nowPs)) {
            return null;
        }
        int units = asking != null ? Math.clamp(account.wanted(), 0, grantUnits) : grantUnits;
        account.granted = (account.granted + units) & CreditUnits.MASK;
        if (account.wanted() > 0) {
            active.add(account);
        } else if (-account.wanted() < windowUnits) {
            idle.add(account);
        } else {
            account.leaveQueue();
        }
        long bps = Math.max(1, (long) (rateBps * (fabric == null ? 1 : fabric.share(nowPs))));
        freeAtPs = nowPs + Pacer.durationPs(units == 0 ? EMPTY_TURN_BYTES : (long) units * CreditUnits.BYTES, bps);
        hasGranted = true;
        return account;
    }

    private boolean isBusy(long nowPs) {
        return hasGranted && Picos.isPending(freeAtPs, nowPs);
    }

    private boolean raiseTarget(Account<S> account, int target) {
        int lead = Math.abs(CreditUnits.distance(account.granted, target));
        boolean outOfStep = lead > (account.heard ? Math.max(OUT_OF_STEP, 2 * windowUnits) : 2 * windowUnits);
        account.heard = true;
        if (outOfStep) {
            // No sender asks for more than a window, so this is no more than it has had already.
            account.granted = (target - windowUnits) & CreditUnits.MASK;
        } else if (CreditUnits.distance(account.target, target) <= 0) {
            return false;
        }
        account.target = target & CreditUnits.MASK;
        return true;
    }

    private void activate(Account<S> account) {
        if (!active.equals(account.queue)) {
            active.add(account);
        }
    }
}
