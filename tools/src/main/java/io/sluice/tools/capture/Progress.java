package io.sluice.tools.capture;

import java.io.PrintWriter;

/** Shows in a {@link ProgressBar} how much of a capture has been read. Closing erases it. */
public final class Progress implements AutoCloseable {
    private static final int FRAMES_PER_LOOK = 1 << 10;

    private final CaptureSource source;
    private final ProgressBar bar;
    private long frames;

    public Progress(CaptureSource source, PrintWriter err, boolean printsResults) {
        this.source = source;
        bar = new ProgressBar(err, printsResults);
    }

    /** Counts a frame. */
    public void step() {
        if (++frames % FRAMES_PER_LOOK == 0) {
            bar.show(frames, source.position(), source.size() == 0 ? 0 : (double) source.position() / source.size());
        }
    }

    @Override
    public void close() {
        bar.erase();
    }
}
