package io.sluice.live;

import io.sluice.engine.Engine;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.stat.CounterSnapshot;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Any engine, running on live ports. A process may hold several. Its methods may be called from any thread. */
public final class LiveNode<E extends Engine> implements AutoCloseable {
    private LiveNode() {}

    /**
     * Starts a node, and returns once it is ready: every port that is present forwards. Missing interfaces and absent
     * peers are waited for in the background.
     *
     * @throws LiveException if a port or file cannot be opened; nothing is left running then
     */
    public static <E extends Engine> LiveNode<E> start(LiveConfig config, EngineFactory<E> factory) {
        throw new LiveException("live ports are not built yet");
    }

    /** Runs a function on the engine's thread and waits for its result. After {@link #close} it runs on the caller's. */
    public <T extends @Nullable Object> T call(EngineCall<E, T> function) {
        throw new UnsupportedOperationException();
    }

    /** The address that a UDP port of any kind is bound to, which tells what a port of 0 became. */
    public InetSocketAddress localAddress(int port) {
        throw new UnsupportedOperationException();
    }

    /** Waits until the engine has seen every link up; false if the time ran out first. */
    public boolean awaitLinks(Duration limit) {
        throw new UnsupportedOperationException();
    }

    /** The ports' own counters, which say what was lost outside the engine. They can be read after {@link #close}. */
    public CounterSnapshot counters() {
        throw new UnsupportedOperationException();
    }

    /** Completes when the node has closed, or exceptionally as soon as a fault of ours has stopped it forwarding. */
    public CompletableFuture<Void> ended() {
        throw new UnsupportedOperationException();
    }

    /** Stops the engine, closes ports and captures, and ends the threads. */
    @Override
    public void close() {}
}
