package io.sluice.live;

import io.sluice.engine.Decisions;
import io.sluice.engine.Engine;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.switching.SwitchTables;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.stat.CounterSnapshot;
import java.util.List;

/** A switch on live ports, with its counters file and control socket. */
public final class LiveSwitch implements AutoCloseable {
    private LiveSwitch() {}

    /**
     * Whether a port can be lossless.
     *
     * @param line one line for the user, which starts with the port's name and says why not
     */
    public record Verdict(String port, boolean lossless, String line) {}

    /**
     * Starts a switch, and returns once it forwards.
     *
     * @param live from {@link LiveConfig#forSwitch}
     * @throws LiveException if a port or file cannot be opened, or the name is in use
     */
    public static LiveSwitch start(SwitchConfig config, LiveConfig live) {
        return start(config, live, Decisions.IGNORE);
    }

    /** The same, with a listener for the engine's decisions. */
    public static LiveSwitch start(SwitchConfig config, LiveConfig live, Decisions decisions) {
        throw new LiveException("live ports are not built yet");
    }

    /** The name that it was given, or took. */
    public String name() {
        throw new UnsupportedOperationException();
    }

    /** Its node, for addresses, links and its end. */
    public LiveNode<? extends Engine> node() {
        throw new UnsupportedOperationException();
    }

    /** One for each port. */
    public List<Verdict> verdicts() {
        throw new UnsupportedOperationException();
    }

    /** The engine's counters and then the ports' own, as of now; after {@link #close}, the final ones. */
    public CounterSnapshot counters() {
        throw new UnsupportedOperationException();
    }

    public SwitchTables tables() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
