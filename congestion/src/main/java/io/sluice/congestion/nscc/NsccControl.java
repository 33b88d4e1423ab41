package io.sluice.congestion.nscc;

import io.sluice.congestion.control.CongestionControl;
import io.sluice.congestion.control.Feedback;
import io.sluice.congestion.control.Loss;
import io.sluice.congestion.control.StateColumns;
import io.sluice.congestion.time.Picos;
import org.jspecify.annotations.Nullable;

/** NSCC for one congestion context. */
final class NsccControl implements CongestionControl {
    private static final double SAMPLE_WEIGHT = 0.0125;
    private static final double LEAST_LEFT_BY_DECREASE = 0.5;
    private static final int PACKETS_PER_ADJUSTMENT = 8;
    private static final int PUSH_BACK_SCALE = 128;

    private final NsccParameters parameters;
    private final int packetBytes;
    private final @Nullable RecentMean recentDelay;

    private long windowBytes;
    private long maxWindowBytes;
    private long windowBeforePushBack;
    private long baseRttPs;
    private double averageDelayPs;
    private boolean started;

    private double owedIncrease;
    private long receivedBytes;
    private long adjustedAtPs;
    private long decreasedAtPs;
    private long idlePathBytes;
    private boolean fast;

    private boolean inAdaptPeriod;
    private long adaptPeriodEndPs;
    private boolean adaptWanted;
    private long achievedBytes;
    private long bytesToIgnore;

    NsccControl(NsccParameters parameters) {
        this.parameters = parameters;
        packetBytes = parameters.connection().packetBytes();
        recentDelay = parameters.average() == NsccParameters.Average.ROUND_TRIP ? new RecentMean() : null;
        baseRttPs = parameters.connection().baseRttPs();
        maxWindowBytes = parameters.maxWindowBytes(baseRttPs);
        window(parameters.firstWindowBytes());
    }

    @Override
    public void onSent(long nowPs, int bytes) {
        start(nowPs);
    }

    @Override
    public void onRoundTrip(long nowPs, long rttPs) {
        if (rttPs > 0 && rttPs < baseRttPs) {
            baseRttPs = rttPs;
            maxWindowBytes = parameters.maxWindowBytes(rttPs);
        }
    }

    @Override
    public void onAck(long nowPs, Feedback ack) {
        start(nowPs);
        long bytes = ack.ackedBytes();
        achievedBytes += bytes;
        receivedBytes += bytes;
        bytesToIgnore = Math.max(0, bytesToIgnore - bytes);
        long delayPs = (long) averageDelayPs;
        if (ack.rttPs() > 0) {
            onRoundTrip(nowPs, ack.rttPs());
            delayPs = ack.rttPs() - baseRttPs;
            sample(nowPs, delayPs, ack.isMarked());
        }
        boolean pushedBack = obeyReceiver(ack);
        if (quickAdapt(nowPs, ack.isMarked(), delayPs, ack.inFlightBytes())) {
            return;
        }
        if (ack.isMarked()) {
            if (delayPs >= parameters.targetPs()) {
                decrease(nowPs);
            }
        } else if (!pushedBack) {
            increase(bytes, delayPs);
        }
        // The top may have come down with the base round trip.
        window(windowBytes);
        if (!pushedBack) {
            adjust(nowPs);
        }
    }

    @Override
    public void onLoss(long nowPs, Loss how, int bytes, long inFlightBytes) {
        start(nowPs);
        boolean htsim = parameters.variant() == NsccParameters.Variant.HTSIM;
        if (how == Loss.GAP || how == Loss.TIMEOUT) {
            adaptWanted |= !htsim;
            window(windowBytes - bytes);
            return;
        }
        bytesToIgnore = Math.max(0, bytesToIgnore - bytes);
        sample(nowPs, parameters.connection().baseRttPs(), true);
        adaptWanted = true;
        // The simulator still counts the trimmed packet as in flight at this point.
        boolean handled = quickAdapt(nowPs, true, 0, inFlightBytes + (htsim ? bytes : 0));
        if (!handled
                && !(how == Loss.TRIMMED_LAST_HOP && parameters.connection().credited())) {
            window(windowBytes - bytes);
        }
    }

    @Override
    public long windowBytes() {
        return windowBytes;
    }

    @Override
    public void describe(StateColumns columns) {
        columns.put("max_window_bytes", (double) maxWindowBytes);
        columns.put("base_rtt_ps", (double) baseRttPs);
        columns.put("average_delay_ps", Math.rint(averageDelayPs));
        columns.put("ignoring_bytes", (double) bytesToIgnore);
        columns.put("fast_increase", fast ? 1 : 0);
    }

    private void start(long nowPs) {
        if (!started) {
            started = true;
            adjustedAtPs = nowPs;
            decreasedAtPs = nowPs;
        }
    }

    private void sample(long nowPs, long delayPs, boolean marked) {
        if (recentDelay != null) {
            averageDelayPs = recentDelay.add(nowPs, delayPs, baseRttPs);
        } else {
            // A long delay without a mark is put down to the path, which the next packet need not take.
            double counted = !marked && delayPs > parameters.targetPs() ? 0.25 * (double) baseRttPs : (double) delayPs;
            averageDelayPs += SAMPLE_WEIGHT * (counted - averageDelayPs);
        }
    }

    /** Returns whether the receiver is pushing back. */
    private boolean obeyReceiver(Feedback ack) {
        if (ack.pushBack() > 0) {
            windowBeforePushBack = windowBeforePushBack == 0 ? windowBytes : windowBeforePushBack;
            window(Math.min(windowBytes, ack.inFlightBytes()) - ack.pushBack() * ack.ackedBytes() / PUSH_BACK_SCALE);
            return true;
        }
        if (ack.restoresWindow() && windowBeforePushBack > 0) {
            window(windowBeforePushBack);
        }
        windowBeforePushBack = 0;
        return false;
    }

    /** Returns whether it has set the window, or this feedback is from before it last did. */
    private boolean quickAdapt(long nowPs, boolean marked, long delayPs, long inFlightBytes) {
        if (!parameters.quickAdapt()) {
            return false;
        }
        boolean handled = marked && bytesToIgnore > 0;
        if (!handled && !(inAdaptPeriod && Picos.isPending(adaptPeriodEndPs + 1, nowPs))) {
            boolean late = parameters.quickAdaptDelayPs() > 0 && delayPs > parameters.quickAdaptDelayPs();
            if (inAdaptPeriod
                    && (adaptWanted || late)
                    && achievedBytes < (maxWindowBytes >> parameters.quickAdaptGate())) {
                window(achievedBytes);
                bytesToIgnore = Math.max(0, inFlightBytes);
                adaptWanted = false;
                handled = true;
            }
            inAdaptPeriod = true;
            achievedBytes = 0;
            adaptPeriodEndPs = nowPs + baseRttPs + parameters.targetPs();
        }
        if (handled) {
            owedIncrease = 0;
            receivedBytes = 0;
        }
        return handled;
    }

    private void increase(long bytes, long delayPs) {
        if (delayPs >= parameters.targetPs()) {
            owedIncrease += parameters.fairIncreaseBytes() * (double) bytes;
            return;
        }
        boolean idlePath = delayPs < parameters.nearZeroPs();
        idlePathBytes = idlePath ? idlePathBytes + bytes : 0;
        fast = idlePath && (fast || idlePathBytes > windowBytes);
        if (fast) {
            window(windowBytes + (long) ((double) bytes * parameters.fastScale()));
        } else {
            owedIncrease += parameters.alpha() * (double) bytes * (double) (parameters.targetPs() - delayPs);
        }
    }

    private void decrease(long nowPs) {
        fast = false;
        idlePathBytes = 0;
        double excessPs = averageDelayPs - (double) parameters.targetPs();
        if (excessPs > 0 && !Picos.isPending(decreasedAtPs + baseRttPs + 1, nowPs)) {
            double left = Math.max(1 - parameters.gamma() * excessPs / averageDelayPs, LEAST_LEFT_BY_DECREASE);
            window((long) ((double) windowBytes * left));
            decreasedAtPs = nowPs;
        }
    }

    private void adjust(long nowPs) {
        boolean periodOver =
                !Picos.isPending(adjustedAtPs + parameters.connection().baseRttPs() + 1, nowPs);
        if (periodOver || receivedBytes > (long) PACKETS_PER_ADJUSTMENT * packetBytes) {
            long owed = (long) (owedIncrease / (double) windowBytes);
            window(windowBytes + owed + (periodOver ? (long) parameters.periodIncreaseBytes() : 0));
            adjustedAtPs = periodOver ? nowPs : adjustedAtPs;
            owedIncrease = 0;
            receivedBytes = 0;
        }
    }

    private void window(long bytes) {
        windowBytes = Math.clamp(bytes, packetBytes, maxWindowBytes);
    }
}
