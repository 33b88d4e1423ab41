package io.sluice.congestion.dcqcn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.congestion.time.Picos;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ConstantOverflow") // The clock is meant to wrap.
class DcqcnTest {
    private static final long LINE_BPS = 40_000_000_000L;
    private static final long US = Picos.MICROSECOND;
    private static final long START = Long.MAX_VALUE - 100 * US;

    @Test
    void reproducesThePapersTrace() {
        var flow = new ReactionPoint(DcqcnParameters.PAPER, LINE_BPS);
        flow.onCnp(START);
        expect(flow, 20, 40, 1);
        flow.onCnp(START + 50 * US);
        expect(flow, 10, 20, 1);

        double[] rates = {15, 17.5, 18.75, 19.375, 19.7075, 19.89375, 20.006875};
        double[] targets = {20, 20, 20, 20, 20.04, 20.08, 20.12};
        double[] alphas = {.996094, .992203, .988327, .984466, .980621, .976790, .972975};
        for (int timer = 0; timer < rates.length; timer++) {
            long before = flow.rateBps();
            flow.advance(START + (50 + 55 * (timer + 1)) * US - 1);
            assertThat(flow.rateBps()).isEqualTo(before);
            flow.advance(START + (50 + 55 * (timer + 1)) * US);
            expect(flow, rates[timer], targets[timer], alphas[timer]);
        }
    }

    @Test
    void catchingUpAtOnceGivesTheSameTrace() {
        var flow = new ReactionPoint(DcqcnParameters.PAPER, LINE_BPS);
        flow.onCnp(START);
        flow.onCnp(START + 50 * US);
        flow.advance(START + (50 + 7 * 55) * US);
        expect(flow, 20.006875, 20.12, .972975);

        flow.advance(START + Picos.SECOND);
        expect(flow, 40, 40, 0);
    }

    @Test
    void hyperIncreaseNeedsBothTimeAndBytes() {
        var flow = new ReactionPoint(DcqcnParameters.PAPER.withByteCounterBytes(1000), LINE_BPS);
        flow.onCnp(START);
        flow.onCnp(START);
        flow.onSent(START, 6000);
        assertThat(flow.targetBps()).isEqualTo(20_080_000_000L);
        flow.advance(START + 5 * 55 * US);
        assertThat(flow.targetBps()).isEqualTo(20_280_000_000L);
        flow.advance(START + 6 * 55 * US);
        assertThat(flow.targetBps()).isEqualTo(20_280_000_000L + 2 * 200_000_000L);
    }

    @Test
    void nvidiaCutsOncePerMonitorPeriodAndKeepsTheTargetOfBeforeABurst() {
        var flow = new ReactionPoint(DcqcnParameters.NVIDIA, LINE_BPS);
        flow.onCnp(START);
        long afterFirst = Math.round(LINE_BPS * (1 - 1023 / 2048.0));
        flow.onCnp(START + US / 2);
        flow.onCnp(START + US / 2);
        flow.advance(START + 4 * US - 1);
        assertThat(flow.rateBps()).isEqualTo(afterFirst);

        flow.advance(START + 4 * US);
        // In 1024ths: 1023 stays through the period with CNPs, then 1018, 1013 and 1008.
        assertThat(flow.alpha()).isEqualTo(1008 / 1024.0);
        assertThat(flow.rateBps()).isEqualTo(Math.round(afterFirst * (1 - 1008 / 2048.0)));
        assertThat(flow.targetBps()).isEqualTo(LINE_BPS);
    }

    @Test
    void aCnpCutsHoweverLongAgoTheLastOneCame() {
        for (int quietDays = 1; quietDays < 213; quietDays += 7) {
            var flow = new ReactionPoint(DcqcnParameters.PAPER, LINE_BPS);
            long nowPs = START;
            flow.onCnp(nowPs);
            for (int day = 0; day < quietDays; day++) {
                nowPs += Picos.LONGEST;
                flow.onSent(nowPs, 64);
            }
            flow.onCnp(nowPs);
            flow.onCnp(nowPs);
            assertThat(flow.rateBps()).as("after %d days", quietDays).isLessThan(LINE_BPS);
        }
    }

    @Test
    void theRateKeepsWithinItsBounds() {
        var parameters = DcqcnParameters.PAPER.withMaxRateBps(5_000_000_000L).withFirstCnpRateBps(300_000_000L);
        var flow = new ReactionPoint(parameters, LINE_BPS);
        assertThat(flow.rateBps()).isEqualTo(5_000_000_000L);
        flow.onCnp(START);
        expect(flow, 0.3, 0.3, 1);
        IntStream.range(0, 50).forEach(i -> flow.onCnp(START));
        assertThat(flow.rateBps()).isEqualTo(1_000_000);
    }

    @Test
    void aSecondCnpWaitsForTheEndOfTheInterval() {
        var point = new NotificationPoint(DcqcnParameters.PAPER);
        long start = Long.MAX_VALUE - US;
        assertThat(point.cnpDuePs(start)).isEqualTo(start);
        point.onCnpSent(start);
        assertThat(point.cnpDuePs(start + 10 * US)).isEqualTo(start + 50 * US);
        assertThat(point.cnpDuePs(start + 60 * US)).isEqualTo(start + 60 * US);
    }

    private static void expect(ReactionPoint flow, double rateGbps, double targetGbps, double alpha) {
        assertThat(flow.rateBps()).isEqualTo(Math.round(rateGbps * 1e9));
        assertThat(flow.targetBps()).isEqualTo(Math.round(targetGbps * 1e9));
        assertThat(flow.alpha()).isCloseTo(alpha, within(5e-7));
    }
}
