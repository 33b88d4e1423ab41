package io.sluice.engine.port;

import io.sluice.engine.frame.Frame;
import org.jspecify.annotations.Nullable;

/** Makes a port's frames only as it can send them, as a NIC does. */
public interface Supply {
    /** The priorities that may have a frame to give, one bit each. */
    int readyMask();

    /** The next frame of this priority; null if there is none, and its bit is then clear. */
    @Nullable
    Frame poll(long nowPs, int priority);
}
