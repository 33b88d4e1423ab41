package io.sluice.engine.port;

import io.sluice.codec.frame.Network;
import io.sluice.congestion.state.Snapshot;
import io.sluice.congestion.time.Pacer;
import io.sluice.engine.DropReason;
import io.sluice.engine.Signal;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.timer.Timer;
import org.jspecify.annotations.Nullable;

/** The receiving half of link-level retry: it passes only the frame that is next, and says how far it has got. */
final class RetryReceiver {
    private static final long NO_PREAMBLE = 0;

    private final PortContext port;
    private final PortCounters counters;
    private final int spacingBytes;
    private final long spacingPs;
    private final Timer ack;
    private boolean started;
    private boolean nackSent;
    private int expected;
    private int unacknowledgedBytes;
    private long preamble = NO_PREAMBLE;

    RetryReceiver(PortContext port, RetryConfig config) {
        this.port = port;
        counters = port.counters();
        spacingBytes = config.ackSpacingBytes();
        spacingPs = Pacer.durationPs(spacingBytes, port.config().nominalRateBps());
        ack = port.chassis().timers().create(this::sendAck);
    }

    void onPreamble(long signal) {
        preamble = signal;
    }

    void onInit(long nowPs, int sequence, int data) {
        reset();
        started = true;
        expected = sequence & Sequence.MASK;
        send(nowPs, Signal.of(Signal.LLR_INIT_ECHO, 0, data, expected));
    }

    void onBadFcs(long nowPs) {
        preamble = NO_PREAMBLE;
        onGap(nowPs);
    }

    /** Why a frame that has arrived must not be passed on; null if it may. */
    @Nullable
    DropReason check(long nowPs, Frame frame) {
        boolean announced = preamble != NO_PREAMBLE && Signal.capacity(preamble) == frame.wireLength();
        boolean numbered = announced && Signal.kind(preamble) == Signal.LLR_FRAME;
        if (!numbered && frame.layout().has(Network.MAC_CONTROL)) {
            return null;
        }
        int ahead = Sequence.distance(expected, Signal.count(preamble));
        preamble = NO_PREAMBLE;
        if (!numbered && (announced || !started)) {
            return null;
        }
        if (!numbered || !started || ahead > 0) {
            onGap(nowPs);
            return DropReason.LLR_OUT_OF_ORDER;
        }
        if (ahead == 0) {
            expected = Sequence.add(expected, 1);
            nackSent = false;
        }
        // A duplicate means that an acknowledgement was lost, so it gets one too.
        acknowledge(nowPs, frame);
        return ahead == 0 ? null : DropReason.LLR_DUPLICATE;
    }

    /** Whether every frame that the sender had sent at this {@link RetrySender#position} is here, or never will be. */
    boolean hasReached(int position) {
        return position == 0 || (started && expected == (position & Sequence.MASK));
    }

    void reset() {
        started = false;
        nackSent = false;
        preamble = NO_PREAMBLE;
        unacknowledgedBytes = 0;
        ack.cancel();
    }

    void transfer(Snapshot snapshot) {
        started = snapshot.of(started);
        nackSent = snapshot.of(nackSent);
        expected = snapshot.of(expected);
        unacknowledgedBytes = snapshot.of(unacknowledgedBytes);
        preamble = snapshot.of(preamble);
        ack.transfer(snapshot);
    }

    private void acknowledge(long nowPs, Frame frame) {
        unacknowledgedBytes += PortPlan.wireBytes(frame.wireLength());
        if (unacknowledgedBytes >= spacingBytes) {
            sendAck(nowPs);
        } else {
            ack.setNoLaterThan(nowPs + spacingPs);
        }
    }

    private void onGap(long nowPs) {
        if (started && !nackSent) {
            nackSent = true;
            counters.add(PortCounter.LLR_TX_NACKS, 1);
            sendLastGood(nowPs, Signal.LLR_NACK);
        }
    }

    private void sendAck(long nowPs) {
        counters.add(PortCounter.LLR_TX_ACKS, 1);
        sendLastGood(nowPs, Signal.LLR_ACK);
    }

    private void sendLastGood(long nowPs, int kind) {
        ack.cancel();
        unacknowledgedBytes = 0;
        send(nowPs, Signal.of(kind, 0, 0, Sequence.add(expected, -1)));
    }

    private void send(long nowPs, long signal) {
        port.links().signal(nowPs, port.index(), signal);
    }
}
