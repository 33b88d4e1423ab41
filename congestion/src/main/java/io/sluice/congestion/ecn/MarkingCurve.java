package io.sluice.congestion.ecn;

import io.sluice.congestion.random.SeededRandom;

/** DCQCN's congestion point: never mark up to Kmin, rise in a line to Pmax at Kmax, and always mark above. */
public record MarkingCurve(long kminBytes, long kmaxBytes, double pmax) {
    public static final MarkingCurve NEVER = new MarkingCurve(Long.MAX_VALUE, Long.MAX_VALUE, 0);

    /** Draws a random number only between the two thresholds. */
    public boolean marks(long queueBytes, SeededRandom random) {
        if (queueBytes <= kminBytes) {
            return false;
        }
        return queueBytes > kmaxBytes
                || random.nextDouble() * (double) (kmaxBytes - kminBytes) < pmax * (double) (queueBytes - kminBytes);
    }
}
