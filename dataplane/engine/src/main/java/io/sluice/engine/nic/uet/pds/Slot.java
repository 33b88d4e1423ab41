package io.sluice.engine.nic.uet.pds;

import io.sluice.engine.table.Chained;
import org.jspecify.annotations.Nullable;

/** What a sender remembers of one packet until it has been answered. */
final class Slot extends Chained<Slot> {
    enum State {
        IN_FLIGHT,
        /** To be sent again. */
        LOST,
        /** The target has it, but its response is not known. */
        ARRIVED,
        DONE
    }

    State state = State.DONE;

    /** Null for a control packet. */
    @Nullable
    Message message;

    /** Its place in its message, or its control type. */
    int index;

    int psn;
    int bytes;
    int entropy;
    long sentAtPs;
    int sends;
    int timeouts;
    int refusals;

    /** Whether its response has been asked for. */
    boolean chased;

    Slot reset(int number, @Nullable Message owner, int place) {
        state = State.LOST;
        psn = number;
        message = owner;
        index = place;
        bytes = 0;
        sends = 0;
        timeouts = 0;
        refusals = 0;
        chased = false;
        return this;
    }

    /** Whether an answer with this retransmission flag can only be to its last sending. */
    boolean isTimedBy(boolean retransmission) {
        return state == State.IN_FLIGHT && sends == (retransmission ? 2 : 1);
    }

    /** Whether an answer with this flag is to a sending before its last. */
    boolean hasOutrun(boolean retransmission) {
        return !retransmission && sends > 1;
    }
}
