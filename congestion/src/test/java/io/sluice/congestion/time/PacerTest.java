package io.sluice.congestion.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.congestion.pfc.Quanta;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ConstantOverflow") // The clock is meant to wrap.
class PacerTest {
    @ParameterizedTest
    @ValueSource(longs = {100_000, 3_000_000_001L, 56_000_000_000L, 1_600_000_000_000L, 1_599_999_999_999L})
    void aLongRunKeepsTheRateToThePicosecond(long rateBps) {
        var pacer = new Pacer(rateBps);
        long start = Long.MAX_VALUE - 1000;
        long now = start;
        for (int i = 0; i < 100_000; i++) {
            now = pacer.send(now, 85);
            assertThat(pacer.isFree(now) && !pacer.isFree(now - 1)).isTrue();
        }
        var exact = BigInteger.valueOf(100_000L * 85 * 8)
                .multiply(BigInteger.TEN.pow(12))
                .divide(BigInteger.valueOf(rateBps));
        assertThat(now - start).isEqualTo(exact.longValueExact());
    }

    @Test
    void aPortLeftIdleForMonthsIsFree() {
        var pacer = new Pacer(1_000_000);
        pacer.send(0, 1000);
        assertThat(pacer.isFree(Long.MAX_VALUE + Picos.LONGEST)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"10, 3355.4", "25, 1342.2", "100, 335.5", "800, 41.9"})
    void theLongestPauseIsThePublishedOne(long gbps, double micros) {
        assertThat(Quanta.durationPs(Quanta.MOST, gbps * 1_000_000_000L) / 1e6).isCloseTo(micros, within(0.05));
    }
}
