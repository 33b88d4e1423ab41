package io.sluice.tools.nic.perftest;

import io.sluice.tools.nic.NicHost;
import io.sluice.tools.nic.NicProgram;
import io.sluice.tools.nic.exchange.CmConnections;
import io.sluice.tools.nic.exchange.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One end of a test, as far as the greeting that tells what its buffers and queue pairs must be like. */
final class Perftest implements NicProgram {
    private final Plan plan;
    private final Report report;
    private final boolean sizeIsFixed;
    private @Nullable Session session;

    /** Unless the user has fixed their size, datagrams shrink to the MTU that the two ends agree on. */
    Perftest(Plan plan, Report report, boolean sizeIsFixed) {
        this.plan = plan;
        this.report = report;
        this.sizeIsFixed = sizeIsFixed;
    }

    Report report() {
        return report;
    }

    @Override
    public void start(NicHost host) {
        Session started = new Session(host);
        session = started;
        report.printTo(started::print);
        if (plan.byCm()) {
            CmConnections cm = new CmConnections(started, plan.meeting());
            cm.openChannel(() -> greet(started, cm));
        } else {
            plan.meeting().openTcp(started, () -> greet(started, null));
        }
    }

    @Override
    public void interrupt() {
        if (session != null) {
            session.hangUp();
        }
    }

    private void greet(Session started, @Nullable CmConnections cm) {
        PerftestExchange exchange = new PerftestExchange(started.channel(), plan.kind());
        exchange.greet(plan.meeting().mtu(), plan.shared(), () -> {
            int most = plan.service().isDatagram() ? exchange.mtu() : Integer.MAX_VALUE;
            if (plan.checks() && !exchange.isWithSluice()) {
                started.fail("--check needs Sluice at both ends, and the peer is perftest itself");
            } else if (sizeIsFixed && plan.sizes().getLast() > most) {
                started.fail("the peer's MTU allows datagrams of at most " + most + " bytes; lower -s");
            } else {
                List<Integer> sizes = plan.sizes().stream()
                        .map(size -> Math.min(size, most))
                        .distinct()
                        .toList();
                new Trial(started, plan, report, exchange).run(cm, sizes);
            }
        });
    }
}
