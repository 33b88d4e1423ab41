package io.sluice.congestion.hpcc;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.PathReport;
import io.sluice.congestion.control.Rounds;
import io.sluice.congestion.control.SharingAlgorithm;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import java.util.Set;

/** A paced window that holds the path's busiest link just under full, by what the switches report of their ports. */
public final class Hpcc extends SharingAlgorithm<Hpcc.Parameters> {
    /** The settings, for one kind of connection. Rates stand for the windows that they fill in a base round trip. */
    public record Parameters(Connection connection, double eta, int maxStage, long stepBps, long minRateBps) {}

    @Override
    public Set<Need> needs() {
        return Set.of(Need.EVERY_ACK, Need.TELEMETRY);
    }

    @Override
    protected Parameters parameters(Connection connection, Settings settings) {
        long lineBps = connection.lineRateBps();
        return new Parameters(
                connection,
                settings.number("eta", 0.95, 0.01, 1),
                settings.integer("max_stage", 5, 0, 1000),
                // The steps of 20 flows then just fill the 5% that eta leaves. Smaller ones even out shares too slowly.
                settings.rateBps("step", Math.max(1, lineBps / 400)),
                Math.min(lineBps, settings.rateBps("min_rate", Math.max(1, lineBps / 1000))));
    }

    @Override
    protected CongestionControl control(Parameters parameters) {
        return new Control(parameters);
    }

    private static final class Control implements CongestionControl {
        private final Parameters parameters;
        private final PathReport last = new PathReport();
        private final Rounds rounds = new Rounds();
        private boolean roundOver;
        private double rateBps;
        private double referenceBps;
        private double load = 1;
        private int stage;

        Control(Parameters parameters) {
            this.parameters = parameters;
            rateBps = (double) parameters.connection().lineRateBps();
            referenceBps = rateBps;
        }

        @Override
        public void onAck(long nowPs, Feedback ack) {
            roundOver |= rounds.endsWith(ack);
            PathReport path = ack.path();
            if (path.hopCount() == 0) {
                return;
            }
            if (path.hopCount() != last.hopCount()) {
                roundOver = false;
            } else if (measure(path)) {
                react();
            } else {
                // It overtook or tied with the last report, which is then the better one to measure from.
                return;
            }
            last.copyFrom(path);
        }

        @Override
        public long rateBps(long nowPs) {
            return Math.round(rateBps);
        }

        @Override
        public long windowBytes() {
            return Pacer.bytesIn(parameters.connection().baseRttPs(), Math.round(rateBps));
        }

        @Override
        public void describe(StateColumns columns) {
            columns.put("load", load);
            columns.put("reference_bps", Math.rint(referenceBps));
            columns.put("stage", stage);
            columns.put("hops", last.hopCount());
        }

        /** Averages in the load of the busiest hop. False if no hop's clock has moved on. */
        private boolean measure(PathReport path) {
            double baseRttPs = (double) parameters.connection().baseRttPs();
            double most = -1;
            double weight = 0;
            for (int hop = 0; hop < path.hopCount(); hop++) {
                double elapsedPs = (double) (path.timePs(hop) - last.timePs(hop));
                if (elapsedPs > 0 && path.rateBps(hop) > 0) {
                    double sent = (double) Math.max(0, path.sentBytes(hop) - last.sentBytes(hop));
                    double queued = (double) Math.min(path.queuedBytes(hop), last.queuedBytes(hop));
                    double bytesPerPs = (double) path.rateBps(hop) / (double) (Byte.SIZE * Picos.SECOND);
                    double used = (queued / baseRttPs + sent / elapsedPs) / bytesPerPs;
                    if (used > most) {
                        most = used;
                        weight = Math.min(elapsedPs / baseRttPs, 1);
                    }
                }
            }
            load += weight * (most - load);
            return most >= 0;
        }

        private void react() {
            boolean scales = load >= parameters.eta() || stage >= parameters.maxStage();
            double wanted = referenceBps * (scales ? parameters.eta() / load : 1) + (double) parameters.stepBps();
            rateBps = Math.clamp(wanted, (double) parameters.minRateBps(), (double)
                    parameters.connection().lineRateBps());
            if (roundOver) {
                roundOver = false;
                referenceBps = rateBps;
                stage = scales ? 0 : stage + 1;
            }
        }
    }
}
