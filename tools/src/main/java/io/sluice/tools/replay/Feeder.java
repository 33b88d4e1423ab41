package io.sluice.tools.replay;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The thread that runs a script into a feed. It may be stuck in a pipe at the end, so nobody waits for it. */
final class Feeder implements AutoCloseable {
    private final Feed feed = new Feed();
    private volatile boolean readsPipe;
    private volatile Runnable wakePlayer = () -> {};
    private volatile @Nullable Throwable fault;

    static Feeder start(Script script) {
        Feeder feeder = new Feeder();
        Thread.ofPlatform().name("sluice-reader").daemon().start(() -> feeder.run(script));
        return feeder;
    }

    Feed feed() {
        return feed;
    }

    /** Whether the feed is as far ahead as it can get, or a pipe decides that. */
    boolean isReady() {
        return feed.isPrimed() || readsPipe;
    }

    /** Frames from a pipe come when they come, so a player that has run out is told of them. */
    void wakeWith(Runnable action) {
        wakePlayer = action;
    }

    /** What ended the reading early, if anything. A fault of ours is thrown. */
    @Nullable
    IOException fault() {
        return switch (fault) {
            case null -> null;
            case IOException e -> e;
            case Throwable other -> throw new IllegalStateException("the reader has failed: " + other, other);
        };
    }

    @Override
    public void close() {
        feed.close();
    }

    private void run(Script script) {
        try {
            script.run(feed::put, this::beforeWaiting);
        } catch (IOException | RuntimeException | Error e) {
            fault = e;
        }
        feed.put(new Cue().mark(Cue.Kind.END));
    }

    private void beforeWaiting() {
        readsPipe = true;
        if (feed.takeRanDry()) {
            wakePlayer.run();
        }
    }
}
