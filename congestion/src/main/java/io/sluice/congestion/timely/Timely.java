package io.sluice.congestion.timely;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.Rounds;
import io.sluice.congestion.control.SharingAlgorithm;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.plugin.Settings;
import java.util.Set;

/** A rate that follows how the round trip is changing. It acts once in each round trip. */
public final class Timely extends SharingAlgorithm<Timely.Parameters> {
    private static final int INCREASES_BEFORE_HYPER = 5;
    private static final int HYPER_STEPS = 5;

    /** The settings, for one kind of connection. */
    public record Parameters(
            Connection connection,
            long lowPs,
            long highPs,
            double weight,
            double beta,
            long stepBps,
            long minRateBps) {}

    @Override
    public Set<Need> needs() {
        return Set.of(Need.EVERY_ACK);
    }

    @Override
    protected Parameters parameters(Connection connection, Settings settings) {
        // The published values are 50 us and 500 us for a round trip of 20 us, and 10 Mbit/s on 10 Gbit/s.
        long lowPs = settings.durationPs("t_low", connection.baseRttPs() * 5 / 2);
        long highPs = settings.durationPs("t_high", connection.baseRttPs() * 25);
        settings.require(highPs >= lowPs, "t_high", "must be at least t_low");
        long thousandthBps = Math.max(1, connection.lineRateBps() / 1000);
        return new Parameters(
                connection,
                lowPs,
                highPs,
                settings.number("weight", 0.875, 1e-6, 1),
                settings.number("beta", 0.8, 0, 1),
                settings.rateBps("step", thousandthBps),
                Math.min(connection.lineRateBps(), settings.rateBps("min_rate", thousandthBps)));
    }

    @Override
    protected CongestionControl control(Parameters parameters) {
        return new Control(parameters);
    }

    private static final class Control implements CongestionControl {
        private final Parameters parameters;
        private final Rounds rounds = new Rounds();
        private boolean due;
        private double rateBps;
        private long lastRttPs;
        private double changePs;
        private int increases;

        Control(Parameters parameters) {
            this.parameters = parameters;
            rateBps = (double) parameters.connection().lineRateBps();
        }

        @Override
        public void onAck(long nowPs, Feedback ack) {
            due |= rounds.endsWith(ack);
            if (due && ack.rttPs() > 0) {
                due = false;
                if (lastRttPs > 0) {
                    changePs += parameters.weight() * ((double) (ack.rttPs() - lastRttPs) - changePs);
                    update(ack.rttPs());
                }
                lastRttPs = ack.rttPs();
            }
        }

        @Override
        public long rateBps(long nowPs) {
            return Math.round(rateBps);
        }

        @Override
        public void describe(StateColumns columns) {
            columns.put("gradient", gradient());
        }

        private double gradient() {
            return changePs / (double) parameters.connection().baseRttPs();
        }

        private void update(long rttPs) {
            if (rttPs < parameters.lowPs()) {
                increase(1);
            } else if (rttPs > parameters.highPs()) {
                decrease(1 - (double) parameters.highPs() / (double) rttPs);
            } else if (changePs <= 0) {
                increase(increases == INCREASES_BEFORE_HYPER ? HYPER_STEPS : 1);
            } else {
                decrease(gradient());
            }
        }

        private void increase(int steps) {
            increases = Math.min(increases + 1, INCREASES_BEFORE_HYPER);
            rateBps = Math.min(
                    (double) parameters.connection().lineRateBps(), rateBps + steps * (double) parameters.stepBps());
        }

        private void decrease(double excess) {
            increases = 0;
            rateBps = Math.max((double) parameters.minRateBps(), rateBps * (1 - parameters.beta() * excess));
        }
    }
}
