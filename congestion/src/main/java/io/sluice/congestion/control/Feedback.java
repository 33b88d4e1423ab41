package io.sluice.congestion.control;

/** What one acknowledgement says. A transport keeps one of these and fills it again for each. */
public final class Feedback {
    private final PathReport path = new PathReport();
    private long ackedBytes;
    private long inFlightBytes;
    private long rttPs;
    private long receiverDelayPs;
    private boolean marked;
    private int pushBack;
    private boolean restoresWindow;

    /** Starts the feedback of another acknowledgement. */
    public Feedback reset(long acked, long inFlight, long roundTripPs, boolean wasMarked) {
        ackedBytes = acked;
        inFlightBytes = inFlight;
        rttPs = roundTripPs;
        marked = wasMarked;
        path.clear();
        return receiver(0, 0, false);
    }

    /** Adds what an Ultra Ethernet receiver says of itself. */
    public Feedback receiver(long delayPs, int penalty, boolean restore) {
        receiverDelayPs = delayPs;
        pushBack = penalty;
        restoresWindow = restore;
        return this;
    }

    /** The bytes that it acknowledges for the first time. */
    public long ackedBytes() {
        return ackedBytes;
    }

    /** The bytes still unacknowledged after it. */
    public long inFlightBytes() {
        return inFlightBytes;
    }

    /** The round trip of the packet that it answers, less {@link #receiverDelayPs}; 0 if a resend leaves it in doubt. */
    public long rttPs() {
        return rttPs;
    }

    /** How long the receiver says it held the packet; 0 if it does not say. */
    public long receiverDelayPs() {
        return receiverDelayPs;
    }

    /** Whether the packet arrived marked CE. */
    public boolean isMarked() {
        return marked;
    }

    /** How hard the receiver asks the sender to shrink its window, from 0 to 127. */
    public int pushBack() {
        return pushBack;
    }

    /** Whether the receiver asks for the window from before its push-back. */
    public boolean restoresWindow() {
        return restoresWindow;
    }

    /** What the switches wrote on the packet. */
    public PathReport path() {
        return path;
    }
}
