package io.sluice.congestion.dcqcn;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Controls;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.SharingAlgorithm;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.plugin.Settings;

/** DCQCN for a NIC: a {@link ReactionPoint} for each connection. Its one setting is the preset; for other parameters, use {@link #controls}. */
public final class Dcqcn extends SharingAlgorithm<Dcqcn.Tuning> {
    /** The values that settings start from. */
    public enum Preset {
        AUTO,
        PAPER,
        NVIDIA;

        /** Its values, with {@code auto} standing for those that depend on the link. */
        public DcqcnParameters or(DcqcnParameters auto) {
            return switch (this) {
                case AUTO -> auto;
                case PAPER -> DcqcnParameters.PAPER;
                case NVIDIA -> DcqcnParameters.NVIDIA;
            };
        }
    }

    /** What the reaction points of like connections are made from. */
    public record Tuning(DcqcnParameters parameters, long lineRateBps) {}

    private record Control(ReactionPoint point) implements CongestionControl {
        @Override
        public void onSent(long nowPs, int bytes) {
            point.onSent(nowPs, bytes);
        }

        @Override
        public void onAck(long nowPs, Feedback ack) {
            // Ultra Ethernet has no CNPs, and echoes marks instead.
            if (ack.isMarked()) {
                point.onCnp(nowPs);
            }
        }

        @Override
        public void onCnp(long nowPs) {
            point.onCnp(nowPs);
        }

        @Override
        public long rateBps(long nowPs) {
            point.advance(nowPs);
            return point.rateBps();
        }

        @Override
        public void describe(StateColumns columns) {
            columns.put("target_bps", (double) point.targetBps());
            columns.put("alpha", point.alpha());
        }
    }

    /** Controls with exactly these parameters. */
    public static Controls controls(DcqcnParameters parameters) {
        return connection -> new Control(new ReactionPoint(parameters, connection.lineRateBps()));
    }

    @Override
    protected Tuning parameters(Connection connection, Settings settings) {
        long rateBps = connection.lineRateBps();
        DcqcnParameters auto = DcqcnParameters.auto(rateBps, connection.baseRttPs());
        return new Tuning(settings.choice("preset", Preset.AUTO).or(auto), rateBps);
    }

    @Override
    protected CongestionControl control(Tuning tuning) {
        return new Control(new ReactionPoint(tuning.parameters(), tuning.lineRateBps()));
    }
}
