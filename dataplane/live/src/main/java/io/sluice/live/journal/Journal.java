package io.sluice.live.journal;

import io.sluice.engine.Decisions;
import io.sluice.engine.switching.Switch;
import io.sluice.live.LiveException;
import io.sluice.live.config.JournalConfig;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.drive.Driven;
import io.sluice.live.linux.Host;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A journal being recorded: {@link #create} it, {@link #record} one switch, stop that, and {@link #close} it. */
public final class Journal implements AutoCloseable {
    private static final long MOST_SEGMENT_BYTES = 64 << 20;
    private static final int SEGMENTS_IN_LIMIT = 8;

    /** How long closing waits for a disk that takes nothing. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final JournalConfig config;
    private final LiveConfig live;
    private final Store store;
    private final Exchange exchange = new Exchange();
    private final Scribe scribe;
    private final Thread thread;
    private boolean closed;

    /** Runs {@code beforeWrite} on the journal's thread before each block, where it can stand for a slow disk. */
    Journal(JournalConfig config, LiveConfig live, Runnable beforeWrite) {
        this.config = config;
        this.live = live;
        try {
            store = new Store(config);
        } catch (IOException e) {
            throw refusal(Host.reason(e), e);
        }
        scribe = new Scribe(store, exchange, this::say, beforeWrite);
        thread = Thread.ofPlatform().name("sluice-journal").daemon().start(scribe);
        String failure = scribe.awaitOpening();
        if (!failure.isEmpty()) {
            discard();
            throw refusal(failure, null);
        }
    }

    /**
     * Starts a new journal.
     *
     * @param live gives the ports' names and the slowdown, and hears of gaps and failures
     * @throws LiveException if the directory holds a journal or cannot be written
     */
    public static Journal create(JournalConfig config, LiveConfig live) {
        return new Journal(config, live, () -> {});
    }

    /**
     * Makes the switch, whose time must start at 0.
     *
     * @param origin the moment of that 0
     * @param factory makes the switch with the listener that it is given
     * @param listener hears the decisions too
     * @param onMissedFrame is given the port of each frame that is not recorded, on the engine's thread
     */
    public Driven<Switch> record(
            Instant origin, Function<Decisions, Switch> factory, Decisions listener, IntConsumer onMissedFrame) {
        long segmentBytes = Math.min(MOST_SEGMENT_BYTES, config.limitBytes() / SEGMENTS_IN_LIMIT);
        Recorder recorder = new Recorder(
                exchange, Opening.first(config, live, origin), segmentBytes, factory, listener, onMissedFrame);
        return new Driven<>(recorder.engine(), recorder);
    }

    /** Writes what still waits, and says once more if anything is missing. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (!finish()) {
            say("incomplete: the disk took nothing for " + PATIENCE.toSeconds() + " s");
        } else if (!scribe.failure().isEmpty()) {
            say("incomplete: recording stopped early: " + scribe.failure());
        } else if (scribe.gaps() > 0) {
            say("incomplete: it has " + scribe.gaps() + (scribe.gaps() == 1 ? " gap" : " gaps"));
        }
    }

    /** Deletes the journal of a switch that never started, so that it does not stand in the way of the next try. */
    public void discard() {
        finish();
        try {
            store.discard();
        } catch (IOException e) {
            say("cannot be removed: " + Host.reason(e));
        }
    }

    private boolean finish() {
        scribe.finish();
        boolean interrupted = false;
        for (long written = -1; thread.isAlive() && written != scribe.writtenBlocks(); ) {
            written = scribe.writtenBlocks();
            try {
                thread.join(PATIENCE);
            } catch (InterruptedException _) {
                interrupted = true;
                written = -1;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    private void say(String message) {
        live.messages().accept("journal " + config.directory() + ": " + message);
    }

    private LiveException refusal(String reason, @Nullable Throwable cause) {
        return new LiveException("cannot record in " + config.directory() + ": " + reason, cause);
    }
}
