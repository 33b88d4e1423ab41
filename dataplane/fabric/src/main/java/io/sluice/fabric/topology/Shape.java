package io.sluice.fabric.topology;

/** A recipe for a topology, whose size is known before anything is allocated. Link h is that of host h. */
public interface Shape {
    Size size();

    /** Lays the shape out. {@link Wiring} checks the result. */
    Topology build(Hardware hardware);
}
