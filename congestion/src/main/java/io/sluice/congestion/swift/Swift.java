package io.sluice.congestion.swift;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Connection;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.control.Need;
import io.sluice.congestion.control.SharingAlgorithm;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.time.Picos;
import java.util.Set;

/** A window that holds the delay at a target, and may be less than a packet. Fabric and receiver have one each. */
public final class Swift extends SharingAlgorithm<Swift.Parameters> {
    /** The windows, in packets, between which the target falls from its highest to its base. */
    private static final double SCALED_FROM = 0.1;

    private static final double SCALED_TO = 100;
    private static final int TIMEOUTS_BEFORE_RESET = 5;

    /** The settings, for one kind of connection. Windows are in packets. */
    public record Parameters(
            Connection connection,
            long targetPs,
            long scalingRangePs,
            long hostTargetPs,
            double increase,
            double beta,
            double maxDecrease,
            double minWindow,
            double firstWindow,
            double maxWindow) {}

    @Override
    public Set<Need> needs() {
        return Set.of(Need.EVERY_ACK);
    }

    @Override
    protected Parameters parameters(Connection connection, Settings settings) {
        double packetBytes = connection.packetBytes();
        double minWindow = settings.number("min_packets", 0.1, 0.001, 1);
        long maxBytes =
                settings.sizeBytes("max_window", Math.max(100L * connection.packetBytes(), 2 * connection.bdpBytes()));
        double maxWindow = Math.max(minWindow, (double) maxBytes / packetBytes);
        double firstWindow = (double) settings.sizeBytes("first_window", connection.bdpBytes()) / packetBytes;
        long targetPs = settings.durationPs("target", 2 * connection.baseRttPs());
        long hostTargetPs = settings.durationPs("host_target", connection.baseRttPs());
        settings.require(targetPs > 0, "target", "must be above 0");
        settings.require(hostTargetPs > 0, "host_target", "must be above 0");
        return new Parameters(
                connection,
                targetPs,
                settings.durationPs("scaling_range", 5 * connection.baseRttPs()),
                hostTargetPs,
                settings.number("increase", 1, 0.001, 1000),
                settings.number("beta", 0.8, 0, 1),
                settings.number("max_decrease", 0.5, 0, 1),
                minWindow,
                Math.clamp(firstWindow, minWindow, maxWindow),
                maxWindow);
    }

    @Override
    protected CongestionControl control(Parameters parameters) {
        return new Control(parameters);
    }

    private static final class Window {
        private final Parameters parameters;
        private double packets;
        private boolean decreased;
        private long decreasedAtPs;

        Window(Parameters parameters) {
            this.parameters = parameters;
            packets = parameters.firstWindow();
        }

        void onDelay(long nowPs, long delayPs, double targetPs, double ackedPackets, long rttPs) {
            if ((double) delayPs < targetPs) {
                set(packets + parameters.increase() * ackedPackets / Math.max(1, packets));
            } else {
                decrease(nowPs, parameters.beta() * (1 - targetPs / (double) delayPs), rttPs);
            }
        }

        void decrease(long nowPs, double share, long rttPs) {
            if (!decreased || !Picos.isPending(decreasedAtPs + rttPs, nowPs)) {
                set(packets * (1 - Math.min(share, parameters.maxDecrease())));
                decreased = true;
                decreasedAtPs = nowPs;
            }
        }

        void set(double wanted) {
            packets = Math.clamp(wanted, parameters.minWindow(), parameters.maxWindow());
        }
    }

    private static final class Control implements CongestionControl {
        private final Parameters parameters;
        private final Window fabric;
        private final Window host;
        private long rttPs;
        private int timeouts;
        private long timedOutAtPs;

        Control(Parameters parameters) {
            this.parameters = parameters;
            fabric = new Window(parameters);
            host = new Window(parameters);
            rttPs = parameters.connection().baseRttPs();
        }

        @Override
        public void onAck(long nowPs, Feedback ack) {
            timeouts = 0;
            if (ack.rttPs() > 0) {
                rttPs = ack.rttPs() + ack.receiverDelayPs();
                double acked =
                        (double) ack.ackedBytes() / parameters.connection().packetBytes();
                fabric.onDelay(nowPs, ack.rttPs(), targetPs(), acked, rttPs);
                host.onDelay(nowPs, ack.receiverDelayPs(), (double) parameters.hostTargetPs(), acked, rttPs);
            }
        }

        @Override
        public void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {
            // One timeout may be reported once for each packet that it takes.
            if (how == Loss.TIMEOUT && (timeouts == 0 || !Picos.isPending(timedOutAtPs + rttPs, nowPs))) {
                timeouts = Math.min(timeouts + 1, TIMEOUTS_BEFORE_RESET);
                timedOutAtPs = nowPs;
            }
            if (timeouts == TIMEOUTS_BEFORE_RESET) {
                fabric.set(0);
            } else {
                fabric.decrease(nowPs, 1, rttPs);
            }
        }

        @Override
        public long rateBps(long nowPs) {
            if (packets() >= 1) {
                return UNLIMITED;
            }
            double bits = packets() * parameters.connection().packetBytes() * Byte.SIZE;
            return Math.max(1, Math.round(bits * (double) Picos.SECOND / (double) rttPs));
        }

        @Override
        public long windowBytes() {
            return Math.round(packets() * parameters.connection().packetBytes());
        }

        @Override
        public void describe(StateColumns columns) {
            columns.put("target_ps", Math.rint(targetPs()));
            columns.put("fabric_window_packets", fabric.packets);
            columns.put("host_window_packets", host.packets);
        }

        private double packets() {
            return Math.min(fabric.packets, host.packets);
        }

        /** Small windows suggest many flows, which need a longer queue, and it lets them catch up with large ones. */
        private double targetPs() {
            double least = 1 / Math.sqrt(SCALED_TO);
            double share = (1 / Math.sqrt(fabric.packets) - least) / (1 / Math.sqrt(SCALED_FROM) - least);
            return (double) parameters.targetPs() + (double) parameters.scalingRangePs() * Math.clamp(share, 0, 1);
        }
    }
}
