package io.sluice.tools.replay;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.congestion.time.Picos;

/**
 * Says when each frame is due, in nanoseconds from the start. A time comes from totals, never from the time before it,
 * so rounding does not add up.
 */
final class Schedule {
    /** A capture from several queues is a little out of order. A longer step back is a clock that was set. */
    private static final long REORDER_NS = 10_000_000;

    /** A longer wait is taken for a clock that was set too. */
    private static final long LONGEST_GAP_NS = Picos.LONGEST / Picos.NANOSECOND;

    private static final double NANOS_PER_SECOND = 1e9;

    private final Pace pace;
    private final long maxGapNs;
    private long frames;
    private long bytes;
    private long recordedNs;
    private long latestStampNs = CaptureReader.NO_TIME;
    private long idealNs;
    private long dueNs;

    /** {@code maxGapNs} is 0 for no limit. */
    Schedule(Pace pace, long maxGapNs) {
        this.pace = pace;
        this.maxGapNs = maxGapNs == 0 ? Long.MAX_VALUE : maxGapNs;
    }

    /** The time of the next frame, which has this stamp and length. */
    long next(long stampNs, int length) {
        long beforeNs = idealNs;
        idealNs = Math.round(
                switch (pace) {
                    case Pace.Recorded recorded -> record(stampNs, recorded.multiplier());
                    case Pace.Frames rate ->
                        (double) (frames - frames % rate.burst()) * NANOS_PER_SECOND / rate.perSecond();
                    case Pace.Bits rate -> (double) bytes * Byte.SIZE * NANOS_PER_SECOND / rate.perSecond();
                    case Pace.Top _ -> 0.0;
                });
        frames++;
        bytes += length;
        dueNs += Math.min(idealNs - beforeNs, maxGapNs);
        return dueNs;
    }

    /** The next frame follows the last with no recorded gap. */
    void newCapture() {
        latestStampNs = CaptureReader.NO_TIME;
    }

    void delay(long durationNs) {
        dueNs += durationNs;
    }

    /** Writers of pcap put 0 where a frame had no time, and the step from there to the present is too long to count. */
    private double record(long stampNs, double multiplier) {
        if (stampNs != CaptureReader.NO_TIME) {
            long gapNs = stampNs - latestStampNs;
            boolean overflowed = (gapNs > 0) != (stampNs > latestStampNs);
            if (latestStampNs == CaptureReader.NO_TIME
                    || overflowed
                    || gapNs < -REORDER_NS
                    || (double) gapNs / multiplier > LONGEST_GAP_NS) {
                latestStampNs = stampNs;
            } else if (gapNs > 0) {
                latestStampNs = stampNs;
                recordedNs += gapNs;
            }
        }
        return (double) recordedNs / multiplier;
    }
}
