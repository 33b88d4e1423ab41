package io.sluice.fabric.topology;

import io.sluice.congestion.time.Picos;

/** What a link is made of. */
public record Cable(long rateBps, long delayPs, double bitErrorRate) {
    public static final long LEAST_RATE_BPS = 1_000;
    public static final long MOST_RATE_BPS = 1_600_000_000_000L;
    public static final long LEAST_DELAY_PS = Picos.NANOSECOND;
    public static final long MOST_DELAY_PS = Picos.SECOND;

    public Cable withRateBps(long otherBps) {
        return new Cable(otherBps, delayPs, bitErrorRate);
    }

    public Topology.Link between(int one, int other, boolean blocked) {
        return new Topology.Link(one, other, rateBps, delayPs, bitErrorRate, blocked);
    }
}
