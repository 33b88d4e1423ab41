package io.sluice.engine.config;

/** Marking as a frame leaves: never up to {@code kmin}, rising to {@code pmax} at {@code kmax}, and always above. */
public record EcnConfig(Depth kmin, Depth kmax, double pmax) {
    /** The DCQCN paper's 5 KB, 200 KB and 1% at the smallest bandwidth-delay product. */
    public static final EcnConfig DCQCN = new EcnConfig(Depth.ofBdps(0.02), Depth.ofBdps(0.8), 0.01);

    /** What Ultra Ethernet recommends. */
    public static final EcnConfig UET = new EcnConfig(Depth.ofBdps(0.2), Depth.ofBdps(0.8), 1);
}
