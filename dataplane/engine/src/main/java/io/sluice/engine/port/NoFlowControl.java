package io.sluice.engine.port;

import io.sluice.congestion.state.Snapshot;
import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Account;
import io.sluice.engine.frame.Frame;

/** For a port on which everything is lossy and pauses are ignored. */
public class NoFlowControl implements FlowController {
    @Override
    public int losslessMask() {
        return 0;
    }

    @Override
    public DropReason charge(long nowPs, Frame frame, long capBytes) {
        return DropReason.HEADROOM_FULL;
    }

    @Override
    public int allowed(int backlogMask) {
        return backlogMask;
    }

    @Override
    public void onLink(long nowPs, boolean up) {}

    @Override
    public void report(long nowPs) {}

    @Override
    public Account account(int priority) {
        throw new IllegalArgumentException("nothing is lossless on a port without flow control");
    }

    @Override
    public void transfer(Snapshot snapshot) {}
}
