package io.sluice.tools.capture;

import java.io.PrintWriter;
import java.util.Locale;

/** A progress bar on standard error, if that is a terminal and the work takes more than a second. Closing erases it. */
public final class Progress implements AutoCloseable {
    private static final long FIRST_NS = 1_000_000_000;
    private static final long PERIOD_NS = 200_000_000;
    private static final int FRAMES_PER_LOOK = 1 << 10;
    private static final int WIDTH = 24;
    private static final String ERASE_LINE = "\r\033[K";

    private final CaptureSource source;
    private final PrintWriter err;
    private final boolean besideResults;
    private final long startNs = System.nanoTime();
    private long dueNs = FIRST_NS;
    private long frames;
    private boolean shown;

    /** A command that prints results shows no bar where they reach the terminal too, directly or through a pipe. */
    public Progress(CaptureSource source, PrintWriter err, boolean printsResults) {
        this.source = source;
        this.err = err;
        besideResults = printsResults;
    }

    /** Counts a frame. */
    public void step() {
        if (++frames % FRAMES_PER_LOOK == 0 && System.nanoTime() - startNs >= dueNs) {
            draw(System.nanoTime() - startNs);
        }
    }

    @Override
    public void close() {
        if (shown) {
            err.append(ERASE_LINE).flush();
            shown = false;
        }
    }

    static String line(long frames, long position, long size, long elapsedNs) {
        String counts = String.format(Locale.ROOT, "%,d frames, %,d MB", frames, position / 1_000_000);
        if (size == 0 || position == 0) {
            return counts;
        }
        double done = Math.min(1, (double) position / size);
        int filled = (int) (done * WIDTH);
        long secondsLeft = Math.round(elapsedNs * (1 - done) / done / 1e9);
        return String.format(
                Locale.ROOT,
                "%3d%% [%s%s] %s, %d s left",
                (int) (done * 100),
                "#".repeat(filled),
                " ".repeat(WIDTH - filled),
                counts,
                secondsLeft);
    }

    private void draw(long elapsedNs) {
        shown = shown
                || (StandardStreams.isTerminal(2)
                        && !(besideResults && (StandardStreams.isTerminal(1) || StandardStreams.outputIsPipe())));
        dueNs = shown ? elapsedNs + PERIOD_NS : Long.MAX_VALUE;
        if (shown) {
            err.append(ERASE_LINE)
                    .append(line(frames, source.position(), source.size(), elapsedNs))
                    .flush();
        }
    }
}
