package io.sluice.tools.demo;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.Frame;
import org.agrona.MutableDirectBuffer;

/** The sending end of a flow that always has more to write. */
interface Source {
    /** IBTA's timeout exponent 16. It outlasts the longest queue here, and a busy machine's stalls. */
    long TIMEOUT_PS = 268 * Picos.MILLISECOND;

    /** Builds the next packet at the start of the buffer, and gives its length; 0 if the window is shut. */
    int next(long nowPs, MutableDirectBuffer out);

    /** Reads a frame that came for this host. */
    void onFrame(long nowPs, Frame frame);

    /** Packets sent again. */
    long resent();
}
