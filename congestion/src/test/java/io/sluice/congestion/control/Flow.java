package io.sluice.congestion.control;

import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.time.Picos;
import java.util.HashMap;
import java.util.Map;

/** Feeds one control by hand, on a clock that wraps after 20 us. */
public final class Flow {
    public static final long US = Picos.MICROSECOND;
    public static final long GBPS = 1_000_000_000L;
    public static final long START_PS = Long.MAX_VALUE - 20 * US;

    public final CongestionControl control;
    public final Feedback feedback = new Feedback();
    public long nowPs = START_PS;

    public Flow(Algorithm algorithm, Connection connection, Map<String, ?> settings) {
        control = algorithm.with(Settings.of(settings)).create(connection);
        control.onSent(nowPs, connection.packetBytes());
    }

    public Flow after(double micros) {
        nowPs += Math.round(micros * US);
        return this;
    }

    public Flow ack(long bytes, long inFlight, double rttMicros, boolean marked) {
        control.onAck(nowPs, feedback.reset(bytes, inFlight, Math.round(rttMicros * US), marked));
        return this;
    }

    public Flow lose(Loss how, int bytes, long inFlight) {
        control.onLoss(nowPs, how, bytes, inFlight);
        return this;
    }

    public long window() {
        return control.windowBytes();
    }

    public long rate() {
        return control.rateBps(nowPs);
    }

    public double state(String name) {
        Map<String, Double> state = new HashMap<>();
        control.describe(state::put);
        return state.get(name);
    }
}
