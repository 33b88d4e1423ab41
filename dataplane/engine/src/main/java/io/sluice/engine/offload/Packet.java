package io.sluice.engine.offload;

import io.sluice.codec.frame.FrameLayout;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** A frame as a {@link Stage} sees it. */
public interface Packet {
    long nowPs();

    /** The port that it came in on, or is leaving by. */
    int port();

    /** True if a NIC is sending it. A switch shows frames only as they arrive. */
    boolean isOutbound();

    /** Holds the frame, from {@link #offset} on. After writing to it, call {@link #changed}. */
    MutableDirectBuffer buffer();

    int offset();

    /** The bytes at hand: the whole frame without its FCS, or only its headers in a simulation without data. */
    int length();

    /** Where its headers lie, counted from {@link #offset}. */
    FrameLayout layout();

    /** Its bytes have been changed. Checksums are the stage's to mend, or to leave wrong. */
    void changed();

    /** Sends a copy of this other frame back the way that the packet came. */
    void answer(DirectBuffer frame, int offset, int length);
}
