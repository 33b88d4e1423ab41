package io.sluice.tools.nic.pingpong;

import io.sluice.tools.nic.NicHost;
import io.sluice.tools.nic.NicProgram;
import io.sluice.tools.nic.exchange.Meeting;
import io.sluice.tools.nic.exchange.Session;
import org.jspecify.annotations.Nullable;

/** One end of the test. The client sends first, and each end answers each message with one of its own. */
final class Pingpong implements NicProgram {
    private final Plan plan;
    private @Nullable Session session;

    record Plan(Meeting meeting, int size, int iterations, int receiveDepth, boolean checks) {}

    Pingpong(Plan plan) {
        this.plan = plan;
    }

    @Override
    public void start(NicHost host) {
        Session started = new Session(host);
        session = started;
        plan.meeting().openTcp(started, () -> new Rally(started, plan).setUp());
    }

    @Override
    public void interrupt() {
        if (session != null) {
            session.hangUp();
        }
    }
}
