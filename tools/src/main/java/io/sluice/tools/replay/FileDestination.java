package io.sluice.tools.replay;

import io.sluice.codec.capture.PcapWriter;
import io.sluice.tools.capture.CaptureSource;
import io.sluice.tools.capture.WholeFile;
import io.sluice.tools.demo.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;

/** Writes a pcap file of what would be sent, without waiting. Each frame's time is the one at which it is due. */
record FileDestination(String name, OutputStream standardOutput) implements Destination {
    private static final int FRAMES_PER_LOOK = 1 << 10;

    @Override
    public Outcome play(Script script, Console console, CompletableFuture<?> stop) throws IOException {
        Tally tally = new Tally();
        if (name.equals(CaptureSource.STANDARD)) {
            write(script, standardOutput, tally, console, stop);
        } else {
            try (WholeFile file = WholeFile.create(name)) {
                write(script, file, tally, console, stop);
                file.commit();
            }
        }
        Summary summary = new Summary(tally);
        summary.addFile(name);
        return new Outcome(summary, null);
    }

    private void write(Script script, OutputStream out, Tally tally, Console console, CompletableFuture<?> stop)
            throws IOException {
        PcapWriter writer = new PcapWriter(out);
        long startNs = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
        try {
            script.run(
                    cue -> {
                        tally.note(cue);
                        if (cue.kind == Cue.Kind.FRAME) {
                            writer.write(startNs + cue.timeNs, cue.buffer, cue.offset, cue.length, cue.wireLength);
                            tally.sent(cue.length, cue.length < cue.wireLength);
                            tally.elapsedNs(cue.timeNs);
                            if (tally.frames() % FRAMES_PER_LOOK == 0) {
                                console.showProgress(script, tally);
                            }
                        }
                        return !stop.isDone();
                    },
                    writer);
        } catch (IllegalArgumentException e) {
            throw new IOException("cannot write " + name + ": " + e.getMessage(), e);
        }
        writer.flush();
    }
}
