package io.sluice.live.drive;

import io.sluice.congestion.time.Picos;
import java.util.concurrent.TimeUnit;

/** Turns {@link System#nanoTime} into an engine's time, which starts at 0. */
public record LiveClock(long originNs, long slowdown) {
    /** Longer waits are cut to this, so that nothing overflows. */
    private static final long LONGEST_WAIT_NS = TimeUnit.SECONDS.toNanos(1);

    long toPs(long nanoTime) {
        long elapsedNs = nanoTime - originNs;
        if (slowdown == 1) {
            return elapsedNs * Picos.NANOSECOND;
        }
        return elapsedNs / slowdown * Picos.NANOSECOND + elapsedNs % slowdown * Picos.NANOSECOND / slowdown;
    }

    /** How long to wait for so much of the engine's time to pass. */
    long waitNs(long durationPs) {
        return Math.clamp((long) Math.ceil((double) durationPs * slowdown / Picos.NANOSECOND), 0, LONGEST_WAIT_NS);
    }
}
