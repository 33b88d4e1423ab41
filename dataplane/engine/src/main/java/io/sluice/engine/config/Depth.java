package io.sluice.engine.config;

/**
 * A queue depth: a number of bytes, plus a multiple of the port's bandwidth-delay product, so that one profile suits
 * every rate. The product is the rate times the reaction time and cable round trip, and at least 250 KB.
 */
public record Depth(long bytes, double bdps) {
    public static Depth ofBytes(long bytes) {
        return new Depth(bytes, 0);
    }

    public static Depth ofBdps(double bdps) {
        return new Depth(0, bdps);
    }

    public long resolve(long bdpBytes) {
        return bytes + Math.round(bdps * bdpBytes);
    }
}
