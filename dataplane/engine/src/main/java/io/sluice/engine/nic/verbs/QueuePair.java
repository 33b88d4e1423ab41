package io.sluice.engine.nic.verbs;

/** A send queue and a receive queue. Use it only on its NIC's thread. */
public interface QueuePair extends AutoCloseable {
    int number();

    /**
     * Makes it ready to send to and receive from one peer. Buffers may be posted before this.
     *
     * @throws IllegalArgumentException if a value is out of range, or the NIC has no address of the peer's family
     * @throws IllegalStateException if it is connected already
     */
    void connect(Peer peer);

    /**
     * Queues work, or a buffer. Work that cannot be done ends with an error completion.
     *
     * @return false if the queue is full
     */
    boolean post(WorkRequest request);

    /** Whether it is in the error state, in which all work completes as flushed. */
    boolean hasFailed();

    /** The payload of its own requests that is known to have been delivered, unfinished messages included. */
    default long acknowledgedBytes() {
        return 0;
    }

    /** A few words on what holds up its oldest request; empty if it has none. This allocates. */
    default String waitingFor() {
        return "";
    }

    /** Puts it in the error state, as a disconnection does. */
    void fail();

    /** Fails it, and frees its number. */
    @Override
    void close();
}
