package io.sluice.congestion.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedBufferTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "1, 4", "0.25, 3", "8, 2"})
    void congestedQueuesSettleAtTheirKnownShare(double alpha, int queues) {
        var buffer = new SharedBuffer(10_000_000);
        long[] held = new long[queues];
        for (int i = 0; i < 200_000; i++) {
            held[i % queues] += buffer.tryTake(100, held[i % queues], alpha, Long.MAX_VALUE) ? 100 : 0;
        }
        for (long bytes : held) {
            assertThat((double) bytes).isCloseTo(1e7 * alpha / (1 + queues * alpha), withinPercentage(0.1));
        }
    }

    @Test
    void aGroupResumesOnlyWithItsHeadroomFreeAndAGapBelowItsThreshold() {
        var buffer = new SharedBuffer(1_000_000);
        var group = new LosslessGroup(buffer, 1, 2000, 2000);
        IntStream.range(0, 10).forEach(i -> group.admit(1000, 10_000));
        assertThat(group.wantsPause()).isFalse();

        assertThat(List.of(group.admit(1000, 10_000), group.admit(1000, 10_000), group.admit(1000, 10_000)))
                .containsExactly(true, true, false);
        IntStream.range(0, 3).forEach(i -> group.release(1000));
        assertThat(group.wantsPause()).isTrue();
        group.release(1000);
        assertThat(group.wantsPause()).isFalse();
        assertThat(buffer.usedBytes()).isEqualTo(8000);
    }
}
