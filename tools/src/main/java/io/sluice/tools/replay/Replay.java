package io.sluice.tools.replay;

import io.sluice.codec.filter.Filter;
import io.sluice.tools.capture.CaptureSource;
import io.sluice.tools.rewrite.FrameEditor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A replay whose flags and files have been checked. */
public final class Replay {
    private final Console console;
    private final Destination destination;
    private final Script script;

    /**
     * The flags that a replay shares with {@code rewrite}.
     *
     * @param filter chooses the frames to send
     * @param editor null to change nothing, which is quicker
     * @param cacheFile of tcpprep, to choose between two ports
     */
    public record Editing(
            @Nullable Filter filter,
            @Nullable FrameEditor editor,
            @Nullable String cacheFile) {}

    /**
     * Opens no port yet.
     *
     * @param standardOutput the bytes under {@code out}, for a capture written there
     * @throws IllegalArgumentException for wrong usage
     * @throws IOException if a file is missing or no capture
     */
    public Replay(ReplayOptions options, Editing editing, OutputStream standardOutput, PrintWriter out, PrintWriter err)
            throws IOException {
        console = new Console(CaptureSource.STANDARD.equals(options.outName) ? err : out, err, options.quiet);
        Plan plan = options.plan();
        Selector selector = new Selector(
                options.numbers(),
                editing.filter,
                options.splitter(editing.cacheFile),
                editing.editor,
                options.obeysCnps);
        destination = options.destination(standardOutput);
        script = new Script(new Captures(options.files, options.inPairs, selector, console::warn), plan);
    }

    /**
     * Runs to the end, or until {@code stop} completes, and prints the summary.
     *
     * @throws IOException after the summary, if a capture was damaged or no frame could be sent
     */
    public void run(CompletableFuture<?> stop) throws IOException {
        try (console) {
            Destination.Outcome outcome = destination.play(script, console, stop);
            console.print(outcome.summary().text());
            outcome.summary().warnings().forEach(console::warn);
            if (outcome.fault() != null) {
                throw outcome.fault();
            }
            if (outcome.summary().isFailure()) {
                throw new IOException("no frame could be sent");
            }
        }
    }
}
