package io.sluice.engine.frame;

import io.sluice.congestion.state.Snapshot;

/** A {@link Snapshot} that also holds frames. */
public interface FrameSnapshot extends Snapshot {
    /** Saves or restores a queue, which must be empty to be restored. */
    void of(FrameQueue queue);
}
