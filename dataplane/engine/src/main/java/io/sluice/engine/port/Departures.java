package io.sluice.engine.port;

import io.sluice.engine.frame.Frame;

/** Sees the frames that leave a port, as they will be on the wire. */
@FunctionalInterface
public interface Departures {
    /** Returns false to keep the frame off the wire, having taken it over. */
    boolean onDeparture(long nowPs, Frame frame);
}
