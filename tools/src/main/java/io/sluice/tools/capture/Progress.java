package io.sluice.tools.capture;

import java.io.PrintWriter;
import java.util.function.LongSupplier;

/** Shows in a {@link ProgressBar} how much of a capture has been read. Closing erases it. */
public final class Progress implements AutoCloseable {
    private static final int FRAMES_PER_LOOK = 1 << 10;

    private final LongSupplier position;
    private final long size;
    private final ProgressBar bar;
    private long frames;

    public Progress(CaptureSource source, PrintWriter err, boolean printsResults) {
        this(source::position, source.size(), err, printsResults);
    }

    /** The same for any other input, of which so many bytes have been read. */
    public Progress(LongSupplier position, long size, PrintWriter err, boolean printsResults) {
        this.position = position;
        this.size = size;
        bar = new ProgressBar(err, printsResults);
    }

    /** Counts a frame. */
    public void step() {
        if (++frames % FRAMES_PER_LOOK == 0) {
            bar.show(frames, position.getAsLong(), size == 0 ? 0 : (double) position.getAsLong() / size);
        }
    }

    @Override
    public void close() {
        bar.erase();
    }
}
