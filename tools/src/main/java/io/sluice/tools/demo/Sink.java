package io.sluice.tools.demo;

import io.sluice.engine.frame.Frame;
import org.agrona.MutableDirectBuffer;

/** The receiving end of a flow. */
interface Sink {
    /** Reads one of the flow's frames. It builds any answer at the start of the buffer, and gives its length or 0. */
    int onFrame(Frame frame, MutableDirectBuffer out);

    /** Payload that has arrived once, intact and with nothing missing before it. */
    long deliveredBytes();
}
