package io.sluice.engine.path;

import io.sluice.codec.path.Csig;
import io.sluice.congestion.control.PathReport;

/** What the switches wrote on a packet that arrived, kept until it is acknowledged. */
public final class PathEcho {
    final PathReport hops = new PathReport();
    boolean hasTrace;
    long csig = Csig.NONE;

    /** Whether there is nothing to echo. */
    public boolean isEmpty() {
        return !hasTrace && csig == Csig.NONE;
    }
}
