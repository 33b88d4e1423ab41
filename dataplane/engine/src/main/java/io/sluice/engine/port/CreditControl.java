package io.sluice.engine.port;

import io.sluice.congestion.credit.CreditReceiver;
import io.sluice.congestion.credit.CreditSender;
import io.sluice.congestion.credit.Credits;
import io.sluice.congestion.state.Snapshot;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decision;
import io.sluice.engine.DropReason;
import io.sluice.engine.Signal;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.frame.Account;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.timer.Timer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Flow control by credits, with another Sluice node. Each lossless priority is a channel with a buffer of its own, which
 * the peer never overfills. Both counts are repeated on a timer: that mends a lost update, and gives back the credit of
 * lost frames.
 */
final class CreditControl implements FlowController {
    private static final long LEAST_REPEAT_PS = 256 * Picos.MICROSECOND;

    private final PortContext port;
    private final Transmitter transmitter;
    private final int losslessMask;
    private final int maxFrameBytes;
    private final long repeatPs;
    private final Timer repeat;
    private final Channel[] channels = new Channel[PortCounters.PRIORITIES];
    private int stalledMask;

    /** Both directions of one priority. */
    private final class Channel implements Account {
        final int priority;
        final CreditSender sender = new CreditSender();
        final CreditReceiver receiver;

        Channel(int priority, long bufferBytes) {
            this.priority = priority;
            receiver = new CreditReceiver(bufferBytes);
        }

        @Override
        public void release(long nowPs, int bytes) {
            receiver.release(bytes);
            if (receiver.isUpdateDue(maxFrameBytes)) {
                grant(nowPs, this);
            }
        }
    }

    CreditControl(PortContext port, Transmitter transmitter) {
        this.port = port;
        this.transmitter = transmitter;
        losslessMask = port.switchConfig().qos().losslessMask();
        maxFrameBytes = port.config().maxFrameBytes();
        repeatPs = Math.max(LEAST_REPEAT_PS, 4 * port.plan().loopPs());
        repeat = port.chassis().timers().create(this::repeatCounts);
        // Any less, and the longest frame could never be sent.
        long bufferBytes = Math.max(port.plan().headroomBytes(), maxFrameBytes + Credits.BYTES);
        Arrays.setAll(channels, priority -> new Channel(priority, bufferBytes));
    }

    @Override
    public int losslessMask() {
        return losslessMask;
    }

    @Override
    public void onArrival(long nowPs, Frame frame) {
        channels[frame.priority()].receiver.onArrival(frame.wireLength());
    }

    @Override
    public @Nullable DropReason charge(long nowPs, Frame frame, long capBytes) {
        Channel channel = channels[frame.priority()];
        if (!channel.receiver.hold(frame.wireLength())) {
            return DropReason.NO_CREDIT;
        }
        frame.charge(channel, frame.wireLength());
        return null;
    }

    @Override
    public int allowed(int backlogMask) {
        int stalled = 0;
        for (int left = backlogMask & losslessMask; left != 0; left &= left - 1) {
            int priority = Integer.numberOfTrailingZeros(left);
            if (!channels[priority].sender.canSend(transmitter.headLength(priority))) {
                stalled |= 1 << priority;
                port.counters().add(PriorityCounter.TX_CREDIT_STALLS, priority, ~stalledMask >> priority & 1);
            }
        }
        stalledMask = stalled;
        return backlogMask & ~stalled;
    }

    @Override
    public void onSent(int priority, int wireLength) {
        if ((losslessMask & 1 << priority) != 0) {
            channels[priority].sender.onSent(wireLength);
        }
    }

    @Override
    public void onSignal(long nowPs, long signal) {
        if ((losslessMask & 1 << Signal.channel(signal)) == 0) {
            return;
        }
        Channel channel = channels[Signal.channel(signal)];
        if (Signal.kind(signal) == Signal.CREDIT_LIMIT) {
            port.counters().add(PortCounter.RX_CREDIT_UPDATES, 1);
            channel.sender.onLimit(Signal.count(signal), Signal.capacity(signal));
            transmitter.wake(nowPs);
        } else if (Signal.kind(signal) == Signal.CREDITS_SPENT) {
            int lost = channel.receiver.onSpent(Signal.count(signal));
            if (lost != 0) {
                port.counters().add(PortCounter.CREDITS_RECOVERED, Math.max(0, lost));
                grant(nowPs, channel);
            }
        }
    }

    @Override
    public void onLink(long nowPs, boolean up) {
        if (up) {
            repeatCounts(nowPs);
            return;
        }
        repeat.cancel();
        for (Channel channel : channels) {
            channel.sender.forgetLimit();
        }
    }

    @Override
    public void report(long nowPs) {
        for (Channel channel : channels) {
            port.counters().set(PriorityCounter.RX_BUFFER_BYTES, channel.priority, channel.receiver.heldBytes());
        }
    }

    @Override
    public Account account(int priority) {
        return channels[priority];
    }

    @Override
    public void transfer(Snapshot snapshot) {
        repeat.transfer(snapshot);
        for (Channel channel : channels) {
            channel.sender.transfer(snapshot);
            channel.receiver.transfer(snapshot);
        }
    }

    private void repeatCounts(long nowPs) {
        for (int left = losslessMask; left != 0; left &= left - 1) {
            Channel channel = channels[Integer.numberOfTrailingZeros(left)];
            send(nowPs, Signal.of(Signal.CREDITS_SPENT, channel.priority, 0, channel.sender.spent()));
            grant(nowPs, channel);
        }
        repeat.set(nowPs + repeatPs);
    }

    private void grant(long nowPs, Channel channel) {
        if (transmitter.isUp()) {
            CreditReceiver receiver = channel.receiver;
            long signal = Signal.of(Signal.CREDIT_LIMIT, channel.priority, receiver.capacity(), receiver.advertise());
            port.counters().add(PortCounter.TX_CREDIT_UPDATES, 1);
            port.chassis().decide(nowPs, Decision.CREDIT, port.index(), channel.priority, Signal.count(signal));
            send(nowPs, signal);
        }
    }

    private void send(long nowPs, long signal) {
        port.links().signal(nowPs, port.index(), signal);
    }
}
