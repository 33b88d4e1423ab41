package io.sluice.engine.config;

/**
 * Marking as a frame leaves: never up to {@code kmin}, rising to {@code pmax} at {@code kmax}, and always above.
 *
 * @param atLastHop whether ports that lead to hosts mark too
 */
public record EcnConfig(Depth kmin, Depth kmax, double pmax, boolean atLastHop) {
    /** The DCQCN paper's 5 KB, 200 KB and 1% at the smallest bandwidth-delay product. */
    public static final EcnConfig DCQCN = new EcnConfig(Depth.ofBdps(0.02), Depth.ofBdps(0.8), 0.01);

    /** What Ultra Ethernet recommends. */
    public static final EcnConfig UET = new EcnConfig(Depth.ofBdps(0.2), Depth.ofBdps(0.8), 1);

    /** On every port. */
    public EcnConfig(Depth kmin, Depth kmax, double pmax) {
        this(kmin, kmax, pmax, true);
    }

    public boolean appliesTo(PortConfig port) {
        return atLastHop || !port.lastHop();
    }
}
