package io.sluice.tools.plugin;

import io.sluice.congestion.control.Algorithm;
import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.spray.PathChooser;
import io.sluice.congestion.spray.PathChoosers;
import io.sluice.congestion.spray.Spraying;
import io.sluice.tools.demo.Outcome;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sets up algorithms and spraying methods, so that a fault in a user's is told as theirs and spoils nothing else. */
public final class Watched {
    private static final int MOST_ENTROPY = 0xFFFF;

    private Watched() {}

    public static Controls controls(Algorithm algorithm, Settings settings) {
        if (Plugins.isOurs(algorithm)) {
            return algorithm.with(settings);
        }
        Controls controls = made(algorithm, "with", () -> algorithm.with(settings));
        return Controls.needing(
                made(algorithm, "needs", controls::needs),
                connection -> new Control(algorithm, made(algorithm, "create", () -> controls.create(connection))));
    }

    public static PathChoosers choosers(Spraying spraying, Settings settings) {
        if (Plugins.isOurs(spraying)) {
            return spraying.with(settings);
        }
        PathChoosers choosers = made(spraying, "with", () -> spraying.with(settings));
        return random -> new Chooser(spraying, made(spraying, "create", () -> choosers.create(random)));
    }

    private static <V> V made(Object plugin, String method, Supplier<@Nullable V> call) {
        V value;
        try {
            value = call.get();
        } catch (Throwable e) {
            throw PluginException.threw(plugin, method, e);
        }
        if (value == null) {
            throw new PluginException(plugin, "returned null from " + method);
        }
        return value;
    }

    // Each method has its own try, because a shared one would take a lambda, and so allocate for every packet.
    private record Control(Algorithm plugin, CongestionControl inner) implements CongestionControl {
        @Override
        public void onSent(long nowPs, int bytes) {
            try {
                inner.onSent(nowPs, bytes);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "onSent", e);
            }
        }

        @Override
        public void onAck(long nowPs, Feedback ack) {
            try {
                inner.onAck(nowPs, ack);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "onAck", e);
            }
        }

        @Override
        public void onRoundTrip(long nowPs, long rttPs) {
            try {
                inner.onRoundTrip(nowPs, rttPs);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "onRoundTrip", e);
            }
        }

        @Override
        public void onCnp(long nowPs) {
            try {
                inner.onCnp(nowPs);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "onCnp", e);
            }
        }

        @Override
        public void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {
            try {
                inner.onLoss(nowPs, how, bytes, inFlightBytes);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "onLoss", e);
            }
        }

        @Override
        public long rateBps(long nowPs) {
            long bps;
            try {
                bps = inner.rateBps(nowPs);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "rateBps", e);
            }
            if (bps <= 0) {
                throw new PluginException(plugin, "gave a rate of " + bps + " bit/s; a rate must be above 0");
            }
            return bps;
        }

        @Override
        public long windowBytes() {
            long bytes;
            try {
                bytes = inner.windowBytes();
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "windowBytes", e);
            }
            if (bytes < 0) {
                throw new PluginException(plugin, "gave a window of " + bytes + " bytes; it cannot be negative");
            }
            return bytes;
        }

        @Override
        public void describe(StateColumns columns) {
            try {
                inner.describe(columns);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "describe", e);
            }
        }
    }

    private record Chooser(Spraying plugin, PathChooser inner) implements PathChooser {
        @Override
        public int next(long nowPs) {
            int entropy;
            try {
                entropy = inner.next(nowPs);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "next", e);
            }
            if (entropy < 0 || entropy > MOST_ENTROPY) {
                throw new PluginException(plugin, "gave an entropy value of " + entropy + "; use 0 to " + MOST_ENTROPY);
            }
            return entropy;
        }

        @Override
        public void onOutcome(long nowPs, int entropy, Outcome outcome) {
            try {
                inner.onOutcome(nowPs, entropy, outcome);
            } catch (Throwable e) {
                throw PluginException.threw(plugin, "onOutcome", e);
            }
        }
    }
}
