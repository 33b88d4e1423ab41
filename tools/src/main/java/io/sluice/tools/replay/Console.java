package io.sluice.tools.replay;

import io.sluice.tools.capture.ProgressBar;
import io.sluice.tools.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;

/** What a replay tells its user while it runs. Any thread may call it. */
final class Console implements AutoCloseable {
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean quiet;
    private final ProgressBar progress;

    Console(PrintWriter out, PrintWriter err, boolean quiet) {
        this.out = out;
        this.err = err;
        this.quiet = quiet;
        progress = new ProgressBar(err, false);
    }

    synchronized void print(String lines) throws IOException {
        progress.erase();
        out.print(lines);
        if (out.checkError()) {
            throw new IOException("cannot write to standard output");
        }
    }

    synchronized void note(String line) {
        if (!quiet) {
            progress.erase();
            err.println(Printable.of(line));
        }
    }

    void warn(String message) {
        note("sluice: warning: " + message);
    }

    synchronized void showProgress(Script script, Tally tally) {
        if (!quiet) {
            progress.show(tally.frames(), tally.bytes(), script.done(tally));
        }
    }

    @Override
    public synchronized void close() {
        progress.erase();
    }
}
