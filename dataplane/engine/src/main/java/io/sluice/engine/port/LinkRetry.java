package io.sluice.engine.port;

import io.sluice.engine.DropReason;
import io.sluice.engine.Signal;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FrameSnapshot;

/** Link-level retry on one port, in both directions. It lies below flow control, which sees each frame once. */
final class LinkRetry {
    final RetrySender sender;
    private final RetryReceiver receiver;
    private final PortContext port;
    private final PortCounters counters;

    LinkRetry(PortContext port, RetryConfig config, Transmitter transmitter) {
        this.port = port;
        counters = port.counters();
        sender = new RetrySender(port, config, transmitter);
        receiver = new RetryReceiver(port, config);
    }

    /** False if the frame has been dropped. */
    boolean accept(long nowPs, Frame frame) {
        DropReason refusal = receiver.check(nowPs, frame);
        if (refusal != null) {
            port.chassis().drop(nowPs, port.index(), frame, refusal);
        }
        return refusal == null;
    }

    /** Returns whether the signal is for flow control. */
    boolean onSignal(long nowPs, long signal) {
        int count = Signal.count(signal);
        switch (Signal.kind(signal)) {
            case Signal.LLR_FRAME, Signal.LLR_UNPROTECTED -> receiver.onPreamble(signal);
            case Signal.LLR_INIT -> receiver.onInit(nowPs, count, Signal.capacity(signal));
            case Signal.BAD_FCS -> receiver.onBadFcs(nowPs);
            case Signal.LLR_INIT_ECHO -> sender.onInitEcho(nowPs, count, Signal.capacity(signal));
            case Signal.LLR_ACK -> {
                counters.add(PortCounter.LLR_RX_ACKS, 1);
                sender.onAcknowledgement(nowPs, count, false);
            }
            case Signal.LLR_NACK -> {
                counters.add(PortCounter.LLR_RX_NACKS, 1);
                sender.onAcknowledgement(nowPs, count, true);
            }
            default -> {
                // The credit of a frame that a replay will bring must not be given back as lost.
                return Signal.kind(signal) != Signal.CREDITS_SPENT || receiver.hasReached(Signal.capacity(signal));
            }
        }
        return false;
    }

    void onLink(long nowPs, boolean up, DropReason ifHeld) {
        if (!up) {
            receiver.reset();
        }
        sender.onLink(nowPs, up, ifHeld);
    }

    void transfer(FrameSnapshot snapshot) {
        sender.transfer(snapshot);
        receiver.transfer(snapshot);
    }
}
