package io.sluice.congestion.dctcp;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.Rounds;
import io.sluice.congestion.control.SharingAlgorithm;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.plugin.Settings;
import java.util.Set;

/** A window that shrinks in proportion to the share of packets that are marked. */
public final class Dctcp extends SharingAlgorithm<Dctcp.Parameters> {
    /** The settings, for one kind of connection. */
    public record Parameters(int packetBytes, double g, long firstWindowBytes) {}

    @Override
    public Set<Need> needs() {
        return Set.of(Need.EVERY_ACK, Need.ECN_ECHO);
    }

    @Override
    protected Parameters parameters(Connection connection, Settings settings) {
        return new Parameters(
                connection.packetBytes(),
                settings.number("g", 1.0 / 16, 1e-6, 1),
                Math.max(connection.packetBytes(), settings.sizeBytes("first_window", connection.bdpBytes())));
    }

    @Override
    protected CongestionControl control(Parameters parameters) {
        return new Control(parameters);
    }

    private static final class Control implements CongestionControl {
        private final Parameters parameters;
        private final Rounds samples = new Rounds();
        private final Rounds recovery = new Rounds();
        private boolean recovering;
        private double windowBytes;
        private double slowStartEndBytes;
        private double alpha = 1;
        private long ackedBytes;
        private long markedBytes;

        Control(Parameters parameters) {
            this.parameters = parameters;
            windowBytes = (double) parameters.firstWindowBytes();
        }

        @Override
        public void onAck(long nowPs, Feedback ack) {
            ackedBytes += ack.ackedBytes();
            markedBytes += ack.isMarked() ? ack.ackedBytes() : 0;
            if (samples.endsWith(ack)) {
                alpha += parameters.g() * ((double) markedBytes / (double) ackedBytes - alpha);
                ackedBytes = 0;
                markedBytes = 0;
            }
            recovering = recovering && !recovery.endsWith(ack);
            if (recovering) {
                return;
            }
            if (ack.isMarked()) {
                cut(1 - alpha / 2, ack.inFlightBytes());
            } else if (2.0 * (double) (ack.inFlightBytes() + ack.ackedBytes()) >= windowBytes) {
                // A window that is not being used has not been shown to be safe, so it does not grow.
                double perByte = windowBytes < slowStartEndBytes ? 1 : parameters.packetBytes() / windowBytes;
                windowBytes += perByte * (double) ack.ackedBytes();
            }
        }

        @Override
        public void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {
            if (!recovering) {
                cut(0.5, inFlightBytes);
            }
            if (how == Loss.TIMEOUT) {
                windowBytes = parameters.packetBytes();
                recovery.restart(inFlightBytes);
            }
        }

        @Override
        public long windowBytes() {
            return (long) windowBytes;
        }

        @Override
        public void describe(StateColumns columns) {
            columns.put("alpha", alpha);
        }

        private void cut(double left, long inFlightBytes) {
            windowBytes = Math.max(parameters.packetBytes(), windowBytes * left);
            slowStartEndBytes = windowBytes;
            recovering = true;
            recovery.restart(inFlightBytes);
        }
    }
}
