package io.sluice.engine.switching;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.time.Pacer;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PriorityCounter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Greedy QPs with Soft-RoCE's window write through two shims to a slower port, with the default parameters. */
class DefaultDcqcnTest {
    private static final int WINDOW = 128;
    private static final int ACK_EVERY = 16;

    @ParameterizedTest
    @CsvSource({"1, 200, 10", "8, 200, 10", "8, 0, 100", "2, 1000, 100", "16, 100, 100", "4, 0, 1000"})
    void theSlowPortStaysBusyAndPausesEnd(int qps, long senderMbps, long receiverMbps) {
        var config = SwitchConfig.of(List.of(
                PortConfig.named("p0").withShim(true).withRateBps(senderMbps * 1_000_000),
                PortConfig.named("p1").withShim(true).withRateBps(receiverMbps * 1_000_000)));
        long framePs = Pacer.durationPs(1082, receiverMbps * 1_000_000);
        int slots = (int) (60 * new PortPlan(config, 1).bdpBytes() / 1082);
        try (var rig = new Rig(config).learned()) {
            int[] delivered = new int[qps];
            IntStream.range(0, qps).forEach(qp -> send(rig, qp, 0, WINDOW));
            long early = run(rig, slots / 4, framePs, delivered);
            run(rig, slots / 4, framePs, delivered);
            long pauses = rig.count(0, PriorityCounter.TX_PAUSE, 3);
            long late = run(rig, slots / 2, framePs, delivered);

            assertThat(early * 4.0 / slots).isGreaterThan(0.8);
            assertThat(late * 2.0 / slots).isGreaterThan(0.9);
            assertThat(rig.count(0, PriorityCounter.TX_PAUSE, 3)).isEqualTo(pauses);
            assertThat(IntStream.of(delivered).summaryStatistics())
                    .satisfies(shares -> assertThat(shares.getMax()).isLessThan(2 * shares.getMin()));
        }
    }

    private static long run(Rig rig, int slots, long framePs, int[] delivered) {
        long frames = 0;
        for (int slot = 0; slot < slots; slot++) {
            rig.after(framePs);
            for (Packet packet : rig.take(1)) {
                int qp = packet.qp() - 0x200;
                frames++;
                if (++delivered[qp] % ACK_EVERY == 0) {
                    rig.receive(1, Packet.ack(1, 0).qp(0x100 + qp).psn(packet.psn()));
                    send(rig, qp, delivered[qp] + WINDOW - ACK_EVERY, ACK_EVERY);
                }
            }
            rig.sent.removeIf(each -> each.port() == 0);
        }
        return frames;
    }

    private static void send(Rig rig, int qp, int first, int count) {
        IntStream.range(first, first + count)
                .forEach(i -> rig.receive(0, Packet.write(0, 1).qp(0x200 + qp).psn((qp << 19) + i)));
    }
}
