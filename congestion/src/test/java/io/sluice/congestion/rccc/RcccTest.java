package io.sluice.congestion.rccc;

import static io.sluice.congestion.control.Flow.GBPS;
import static io.sluice.congestion.control.Flow.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RcccTest {
    private static final int MTU = 4096;
    private static final long ANY = CongestionControl.UNLIMITED;
    private static final Connection LINE = new Connection("a", 100 * GBPS, MTU, 12 * US);

    private final RcccReceiver<String> receiver = new RcccReceiver<>(LINE, 4 * MTU, 1, null);
    private long nowPs = Long.MAX_VALUE - 2 * US;

    @Test
    void aSenderSpeculatesUntilItHears() {
        RcccSender sender = new RcccSender(LINE);
        assertThat(sender.creditBytes()).isEqualTo(225_000);
        assertThat(sender.target(10 * MTU, ANY, 1)).isEqualTo(16);
        sender.onFeedback();
        assertThat(sender.maySend()).isFalse();
        assertThat(sender.target(1 << 30, ANY, 1)).isEqualTo(879);
        assertThat(sender.target(1 << 30, 3 * MTU, 2)).isEqualTo(32);
        sender.onCredit(1);
        sender.onCredit(0);
        assertThat(sender.maySend()).isTrue();
        sender.onSent(MTU);
        assertThat(sender.target(MTU, ANY, 1)).isEqualTo(32);
        sender.onCredit(100_000);
        assertThat(sender.creditBytes()).isEqualTo(225_000);
    }

    @Test
    void sendersTakeTurnsAtTheLinesRateAndThenGetCreditInAdvance() {
        Account<String> a = new Account<>("a");
        Account<String> b = new Account<>("b");
        receiver.onPacket(nowPs, a, 160, false);
        receiver.onPacket(nowPs, b, 70, false);
        receiver.onPacket(nowPs, b, 10, false);
        long startPs = nowPs;
        assertThat(Stream.generate(this::turn).limit(5)).containsExactly("a64", "b64", "a128", "b70", "a160");
        assertThat(receiver.grant(nowPs)).isNull();
        assertThat(receiver.nextGrantPs(nowPs) - startPs).isEqualTo(230 * 256 * 80);
        assertThat(turn()).isEqualTo("b134");
        receiver.close(a);
        while (receiver.hasWaiting()) {
            assertThat(turn()).startsWith("b");
        }
        assertThat(b.credit()).isEqualTo(70 + 14 * 64);
        receiver.onRequest(b, 70);
        assertThat(turn()).isEqualTo("b966");
    }

    @Test
    void creditFlowsPastTheWrapAndAfterTheReceiverForgets() {
        RcccSender sender = new RcccSender(LINE);
        RcccReceiver<String> large = new RcccReceiver<>(LINE, 32 * MTU, 1, null);
        Account<String> account = new Account<>("a");
        sender.onFeedback();
        long sent = 0;
        for (int turn = 0; turn < 40_000; turn++) {
            if (turn % 9001 == 9000) {
                large.close(account);
            }
            large.onRequest(account, sender.target(1 << 30, ANY, 1));
            nowPs = large.nextGrantPs(nowPs);
            sender.onCredit(large.grant(nowPs).credit());
            for (; sender.maySend(); sent += MTU) {
                sender.onSent(MTU);
            }
        }
        assertThat(sent).isEqualTo(40_000L * 32 * MTU);
    }

    @Test
    void congestionInTheFabricSlowsTheGrants() {
        Oversubscription fabric = new Oversubscription(4, 12 * US, new SeededRandom(1));
        fabric.onPacket(nowPs, true);
        fabric.onPacket(nowPs, true);
        fabric.onTrimmed(nowPs, true);
        fabric.onTrimmed(nowPs, false);
        // (1 - 1/4) * (1 - 0.5 * (0.5 - 0.3)); then quiet periods add 0.01, 0.02 and 0.04.
        for (double expected : new double[] {0.675, 0.685, 0.705, 0.745}) {
            for (double before = fabric.share(nowPs); fabric.share(nowPs) == before; ) {
                nowPs += US;
            }
            assertThat(fabric.share(nowPs)).isCloseTo(expected, within(1e-9));
        }
        for (int i = 0; i < 100; i++, nowPs += US) {
            fabric.onTrimmed(nowPs, false);
        }
        assertThat(fabric.share(nowPs)).isEqualTo(0.225);
        assertThat(fabric.share(nowPs + Picos.LONGEST)).isEqualTo(1);
    }

    private String turn() {
        nowPs = receiver.nextGrantPs(nowPs);
        Account<String> account = receiver.grant(nowPs);
        return account.sender() + account.credit();
    }
}
