package io.sluice.engine.config;

import io.sluice.codec.path.Csig;
import io.sluice.congestion.control.PathReport.Measure;
import io.sluice.congestion.time.Picos;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How one CSIG signal is quantised, in the unit of its {@link Measure}. Every node on a path must have the same.
 *
 * @param buckets for compact tags: where each of at most 32 buckets starts, rising from 0
 * @param base for wide tags: taken off a value first
 * @param shift for wide tags: the low bits that are then dropped
 */
public record CsigScale(List<Long> buckets, long base, int shift) {
    public static final int MOST_BUCKETS = Csig.MOST_COMPACT_VALUE + 1;

    public CsigScale {
        buckets = List.copyOf(buckets);
    }

    /** Reaches about 2 Tbit/s, a whole link or queue, and 17 ms. */
    public static CsigScale standard(Measure measure) {
        return switch (measure) {
            case AVAILABLE_BPS -> new CsigScale(growing(10_000_000), 0, 21);
            case DELAY_PS -> new CsigScale(growing(100 * Picos.NANOSECOND), 0, 14);
            case AVAILABLE_PPM, QUEUE_PPM ->
                new CsigScale(
                        LongStream.range(0, MOST_BUCKETS)
                                .map(i -> i * 1_000_000 / MOST_BUCKETS)
                                .boxed()
                                .toList(),
                        0,
                        0);
        };
    }

    public int quantise(long value, boolean wide) {
        if (wide) {
            return Math.clamp((value - base) >> shift, 0, Csig.MOST_WIDE_VALUE);
        }
        int bucket = 0;
        for (int step = MOST_BUCKETS / 2; step > 0; step /= 2) {
            if (bucket + step < buckets.size() && buckets.get(bucket + step) <= value) {
                bucket += step;
            }
        }
        return bucket;
    }

    /** The least value that a tag's stands for. */
    public long restore(int quantised, boolean wide) {
        return wide ? base + ((long) quantised << shift) : buckets.get(Math.min(quantised, buckets.size() - 1));
    }

    private static List<Long> growing(long second) {
        return LongStream.iterate(0, start -> start == 0 ? second : start * 3 / 2)
                .limit(MOST_BUCKETS)
                .boxed()
                .toList();
    }
}
