package io.sluice.fabric.link;

import static io.sluice.fabric.link.Chain.GBPS;
import static io.sluice.fabric.link.Chain.LEFT;
import static io.sluice.fabric.link.Chain.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.sluice.codec.frame.Envelope;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.CsigConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.path.PathEcho;
import io.sluice.engine.path.Paths;
import java.lang.management.ManagementFactory;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LinkAllocationTest {
    private static final int FRAMES = 20_000;

    @Test
    void retryCreditsTelemetryAndCsigAllocateNothingPerFrame() {
        PortConfig edge = Chain.edge(100 * GBPS).withTelemetry(true).withCsig(CsigConfig.DEFAULT);
        PortConfig link = edge.withFlowControl(PortConfig.FlowControl.CREDITS)
                .withRetry(RetryConfig.DEFAULT)
                .withCsig(CsigConfig.DEFAULT.withCompactTpid(0x88B5));
        try (Chain chain = new Chain(Chain.between(edge, link), Chain.between(link, edge))) {
            chain.sinks[RIGHT].keeps = false;
            chain.wire(0, 1).bitErrors(2e-6, 1);
            Paths paths = TelemetryTest.paths(chain, edge);
            Envelope envelope = Chain.envelope(LEFT, Chain.LOSSLESS_DSCP);
            var echo = new PathEcho();
            var report = new PathReport();
            chain.wire(1, 1).tap((_, frame) -> {
                paths.take(frame, echo);
                Frame ack = paths.echo(chain.frame(envelope, 0, 0), echo, true);
                report.clear();
                paths.read(ack, report);
                chain.pool().release(ack);
            });
            Consumer<Reborn> send = engine ->
                    engine.onFrame(chain.fabric.nowPs(), LEFT, paths.ask(chain.frame(envelope, 0, 256), true, true));
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long before = 0;
            for (int i = -FRAMES; i < FRAMES; i++) {
                before = i == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
                chain.nodes.get(0).call(send);
                chain.fabric.runFor(200 * Picos.NANOSECOND);
            }

            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(FRAMES);
            assertThat(report.hopCount()).isEqualTo(2);
            assertThat(chain.counters(0, 1).get(PortCounter.LLR_TX_REPLAYS)).isGreaterThan(100);
        }
    }
}
