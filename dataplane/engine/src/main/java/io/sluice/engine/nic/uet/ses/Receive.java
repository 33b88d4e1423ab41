package io.sluice.engine.nic.uet.ses;

import io.sluice.engine.nic.verbs.Operation;
import io.sluice.engine.nic.verbs.Status;
import io.sluice.engine.nic.verbs.WorkRequest;
import io.sluice.engine.table.Chained;

/** A posted buffer, and the message that has taken it. */
final class Receive extends Chained<Receive> {
    final WorkRequest work = new WorkRequest();
    final Offer offer = new Offer();
    Operation operation = Operation.RECEIVE;
    Status status = Status.SUCCESS;
    int returnCode;

    /** The steps that must end before it completes: the arriving message, and a read of its rest. */
    int parts;

    /** Whether it has completed as flushed, so that its memory is the program's again. */
    boolean flushed;

    boolean matches(boolean isTagged, long tag) {
        return work.isTagged() == isTagged && ((work.tag() ^ tag) & ~work.ignoredBits()) == 0;
    }
}
