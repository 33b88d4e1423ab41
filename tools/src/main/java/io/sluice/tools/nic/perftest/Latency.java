package io.sluice.tools.nic.perftest;

import io.sluice.congestion.time.Picos;
import java.util.Arrays;

/** One row of a latency test, in microseconds. */
record Latency(double least, double most, double typical, double average, double deviation, double p99, double p999) {
    /** perftest leaves out this many of the slowest, though the faster of them may be its maximum. */
    private static final int TAIL = 2;

    /** From at least one sample, each of which spans this many one-way trips. */
    static Latency of(long[] samplesPs, int trips) {
        double[] sorted = Arrays.stream(samplesPs)
                .sorted()
                .mapToDouble(ps -> (double) ps / trips / Picos.MICROSECOND)
                .toArray();
        int kept = Math.max(1, sorted.length - TAIL);
        double mean = Arrays.stream(sorted, 0, kept).average().orElseThrow();
        double variance = Arrays.stream(sorted, 0, kept)
                .map(sample -> (sample - mean) * (sample - mean))
                .average()
                .orElseThrow();
        return new Latency(
                sorted[0],
                at(sorted, kept),
                (sorted[(kept - 1) / 2] + sorted[kept / 2]) / 2,
                mean,
                Math.sqrt(variance),
                at(sorted, kept * 0.99),
                at(sorted, kept * 0.999));
    }

    private static double at(double[] sorted, double rank) {
        return sorted[Math.min(sorted.length - 1, (int) Math.ceil(rank))];
    }
}
