package io.sluice.tools.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.CaptureReader;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final long MS = 1_000_000;
    private static final long EPOCH = 1_790_000_000_000_000_000L;
    private static final long NONE = CaptureReader.NO_TIME;

    @Test
    void keepsRecordedGapsToTheNanosecond() {
        assertThat(times(new Pace.Recorded(1), 0, EPOCH, EPOCH + 1, EPOCH + 7 * MS))
                .containsExactly(0, 1, 7 * MS);
        assertThat(times(new Pace.Recorded(0.5), 0, EPOCH, EPOCH + 1, EPOCH + 7 * MS))
                .containsExactly(0, 2, 14 * MS);
    }

    @Test
    void roundingNeverAddsUp() {
        Schedule frames = new Schedule(new Pace.Frames(3e6, 1), 0);
        Schedule bits = new Schedule(new Pace.Bits(7e9), 0);
        Schedule recorded = new Schedule(new Pace.Recorded(3), 0);
        for (int i = 0; i < 2_100_000; i++) {
            frames.next(0, 100);
            bits.next(0, 100);
            recorded.next(EPOCH + 10L * i, 100);
        }
        assertThat(frames.next(0, 100)).isEqualTo(700 * MS);
        assertThat(bits.next(0, 100)).isEqualTo(240 * MS);
        assertThat(recorded.next(EPOCH + 21 * MS, 100)).isEqualTo(7 * MS);
    }

    @Test
    void burstsKeepTheRate() {
        assertThat(times(new Pace.Frames(1_000, 2), 0, 0, 0, 0, 0, 0)).containsExactly(0, 0, 2 * MS, 2 * MS, 4 * MS);
    }

    @Test
    void longGapsAreShortened() {
        assertThat(times(new Pace.Recorded(1), 5 * MS, 0, MS, 100 * MS, 102 * MS))
                .containsExactly(0, MS, 6 * MS, 8 * MS);
    }

    @Test
    void aFrameALittleOutOfOrderAddsNoTime() {
        assertThat(times(new Pace.Recorded(1), 0, 0, 5 * MS, 3 * MS, 6 * MS))
                .containsExactly(0, 5 * MS, 5 * MS, 6 * MS);
    }

    @Test
    void aClockThatWasSetCostsNoWaitAndLaterGapsCount() {
        assertThat(times(new Pace.Recorded(1), 0, EPOCH, 0, MS, EPOCH, EPOCH + MS))
                .containsExactly(0, 0, MS, MS, 2 * MS);
        assertThat(times(new Pace.Recorded(1), 0, Long.MAX_VALUE, NONE + 1, Long.MAX_VALUE))
                .containsExactly(0, 0, 0);
    }

    @Test
    void framesWithoutATimeFollowAtOnce() {
        assertThat(times(new Pace.Recorded(1), 0, NONE, EPOCH, NONE, EPOCH + MS))
                .containsExactly(0, 0, 0, MS);
    }

    @Test
    void aNewPassStartsAfterItsDelay() {
        Schedule schedule = new Schedule(new Pace.Recorded(1), MS);
        schedule.next(EPOCH, 60);
        schedule.delay(9 * MS);
        schedule.newCapture();
        assertThat(schedule.next(EPOCH + 50 * MS, 60)).isEqualTo(9 * MS);
    }

    private static long[] times(Pace pace, long maxGapNs, long... stampsNs) {
        Schedule schedule = new Schedule(pace, maxGapNs);
        return LongStream.of(stampsNs)
                .map(stampNs -> schedule.next(stampNs, 100))
                .toArray();
    }
}
