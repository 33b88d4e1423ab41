package io.sluice.fabric.workload;

import io.sluice.fabric.network.Network;
import java.util.List;

/**
 * The traffic of one run, on a {@link Network}'s NICs. Its methods are called between runs of the fabric, when any node may
 * be touched. What it does inside a node, from a timer or a completion, must touch only that host's state.
 */
public interface Workload {
    /** From the start of the run until the first flow may start. */
    long firstStartPs();

    /**
     * Acts on what has happened across hosts, and sets up whatever starts soon.
     *
     * @return how long the fabric may run before the next call, above 0; it may come sooner
     */
    long advance(long nowPs);

    /** Whether every flow has completed or failed, or can never start. */
    boolean isOver();

    /** The share of its bytes that has been delivered, from 0 to 1. */
    double progress();

    /** The payload acknowledged so far, of all flows. */
    long deliveredBytes();

    /** Whether flows are running, and none still waits for its time. */
    boolean isWaitingForTheNetwork();

    /** How long running flows may go without progress and still recover. */
    long patiencePs();

    /** How many messages have completed or failed. It stands still when nothing gets through. */
    long messagesEnded();

    /** Every flow, started or not, in an order that depends only on the scenario. */
    Flows flows();

    /** One row for each collective operation that has ended. */
    List<CollectiveResult> collectives();
}
