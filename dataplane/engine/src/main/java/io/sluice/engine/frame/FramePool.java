package io.sluice.engine.frame;

import org.jspecify.annotations.Nullable;

/** Where an engine gets frames and returns them. The driver supplies it; one thread uses it. */
public interface FramePool {
    /** The longest frame. */
    int MAX_FRAME_BYTES = 16_000;

    /**
     * A frame of this stored and wire length, with arbitrary bytes and everything else reset.
     *
     * @return null if the pool is at its limit or the length is over {@link #MAX_FRAME_BYTES}
     */
    @Nullable
    Frame allocate(int length);

    void release(Frame frame);
}
