package io.sluice.congestion.control;

/**
 * Decides how fast one connection may send. Events go in, and a rate and a window come out; a packet needs the consent
 * of both. Sizes are of whole packets, headers included. No method may allocate, block or read a clock.
 */
public interface CongestionControl {
    /** A rate or a window that limits nothing. */
    long UNLIMITED = Long.MAX_VALUE;

    /** A packet has left, for the first time or again. */
    default void onSent(long nowPs, int bytes) {}

    /** An acknowledgement has come. The feedback is only lent, for the length of the call. */
    default void onAck(long nowPs, Feedback ack) {}

    /** Something other than an acknowledgement, such as the answer to a trimmed packet, has timed a round trip. */
    default void onRoundTrip(long nowPs, long rttPs) {}

    /** A congestion notification packet has come. */
    default void onCnp(long nowPs) {}

    /**
     * Packets are taken to be lost.
     *
     * @param inFlightBytes what is still on its way, without them
     */
    default void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {}

    /** The rate at which to space packets now, above 0. */
    default long rateBps(long nowPs) {
        return UNLIMITED;
    }

    /** The most bytes that may be unacknowledged. One packet may always be, so a smaller window needs a rate too. */
    default long windowBytes() {
        return UNLIMITED;
    }

    /** Shows state beyond the rate and the window to a trace: the same names in the same order each time. */
    default void describe(StateColumns columns) {}
}
