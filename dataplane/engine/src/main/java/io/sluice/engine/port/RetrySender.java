package io.sluice.engine.port;

import io.sluice.engine.Decision;
import io.sluice.engine.DropReason;
import io.sluice.engine.Signal;
import io.sluice.engine.config.RetryConfig;
import io.sluice.engine.config.RetryConfig.Meanwhile;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FrameSnapshot;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.timer.Timer;
import org.jspecify.annotations.Nullable;

/** The sending half of link-level retry: it numbers frames, keeps them until they are acknowledged, and goes back N. */
final class RetrySender {
    /** In place of a mask of priorities: a replay has the wire. */
    static final int REPLAYING = -1;

    private static final State[] STATES = State.values();
    private static final int INIT_DATA_MASK = 0xFFFF;

    private final PortContext port;
    private final Chassis chassis;
    private final PortCounters counters;
    private final Transmitter transmitter;
    private final RetryConfig config;
    private final long limitBytes;
    private final long timeoutPs;
    private final Timer timer;
    private final ReplayBuffer buffer = new ReplayBuffer();
    private State state = State.OFF;
    private int next;
    private int initData;
    private int replays;

    /** The standard's REPLAY is ADVANCE with frames to send again. */
    private enum State {
        OFF,
        INIT,
        ADVANCE,
        FLUSH
    }

    RetrySender(PortContext port, RetryConfig config, Transmitter transmitter) {
        this.port = port;
        this.config = config;
        this.transmitter = transmitter;
        chassis = port.chassis();
        counters = port.counters();
        limitBytes = port.plan().replayBytes();
        timeoutPs = port.plan().replayTimeoutPs();
        timer = chassis.timers().create(this::onTimeout);
        next = config.firstSequence() & Sequence.MASK;
    }

    /** Those of these queues that may send a new frame, or {@link #REPLAYING}. */
    int allowed(int readyMask) {
        if (state != State.ADVANCE) {
            return meanwhile() == Meanwhile.BLOCK ? 0 : readyMask;
        }
        if (isReplaying()) {
            return REPLAYING;
        }
        return buffer.bytes() < limitBytes && buffer.size() < Sequence.WINDOW ? readyMask : 0;
    }

    boolean isReplaying() {
        return buffer.toReplay() != 0;
    }

    boolean isDiscarding() {
        return state != State.ADVANCE && meanwhile() == Meanwhile.DISCARD;
    }

    /** Keeps a copy of a frame that is about to leave, and sends its preamble. */
    void onSending(long nowPs, Frame frame) {
        Frame copy = state == State.ADVANCE ? chassis.copy(port.index(), frame) : null;
        if (copy == null) {
            counters.add(PortCounter.LLR_TX_UNPROTECTED, 1);
            signal(nowPs, Signal.LLR_UNPROTECTED, frame.wireLength(), 0);
        } else {
            buffer.add(nowPs, copy);
            announce(nowPs, frame, next);
            next = Sequence.add(next, 1);
        }
    }

    /** The next frame of the replay, with its preamble sent; null if there is no memory, which is as if it were lost. */
    @Nullable
    Frame resend(long nowPs) {
        int sequence = Sequence.add(next, -buffer.toReplay());
        Frame frame = chassis.copy(port.index(), buffer.replayNext());
        if (frame == null) {
            timer.setNoLaterThan(nowPs + timeoutPs);
        } else {
            counters.add(PortCounter.LLR_TX_RESENT, 1);
            announce(nowPs, frame, sequence);
            chassis.decide(nowPs, Decision.RESEND, port.index(), frame, sequence);
        }
        return frame;
    }

    /** Acts on an ACK or a NACK. */
    void onAcknowledgement(long nowPs, int lastGood, boolean negative) {
        int unacknowledged = Sequence.add(next, -1 - lastGood);
        if (state != State.ADVANCE || unacknowledged > buffer.size()) {
            return;
        }
        if (unacknowledged < buffer.size()) {
            replays = 0;
            while (buffer.size() > unacknowledged) {
                chassis.consume(nowPs, port.index(), buffer.removeOldest());
            }
            timer.cancel();
            if (buffer.size() > buffer.toReplay()) {
                timer.set(nowPs + timeoutPs);
            }
            transmitter.wake(nowPs);
        }
        if (negative && unacknowledged > 0) {
            replay(nowPs);
        }
    }

    void onInitEcho(long nowPs, int sequence, int data) {
        if (state == State.INIT && sequence == next && data == initData) {
            state = State.ADVANCE;
            timer.cancel();
            transmitter.wake(nowPs);
        }
    }

    void onLink(long nowPs, boolean up, DropReason ifHeld) {
        discard(nowPs, ifHeld);
        state = State.OFF;
        if (up) {
            init(nowPs);
        }
    }

    /** See {@link RetryReceiver#hasReached}. */
    int position() {
        return state == State.ADVANCE ? 1 << Sequence.BITS | next : 0;
    }

    /** Brings the gauges up to date, and returns the number of frames held. */
    int report() {
        counters.set(PortCounter.LLR_BUFFER_BYTES, buffer.bytes());
        counters.set(PortCounter.LLR_UP, state == State.ADVANCE ? 1 : 0);
        return buffer.size();
    }

    void transfer(FrameSnapshot snapshot) {
        state = snapshot.of(state, STATES);
        next = snapshot.of(next);
        initData = snapshot.of(initData);
        replays = snapshot.of(replays);
        timer.transfer(snapshot);
        buffer.transfer(snapshot);
    }

    private Meanwhile meanwhile() {
        return state == State.FLUSH ? config.inFlush() : config.inInit();
    }

    private void announce(long nowPs, Frame frame, int sequence) {
        signal(nowPs, Signal.LLR_FRAME, frame.wireLength(), sequence);
        timer.setNoLaterThan(nowPs + timeoutPs);
    }

    private void onTimeout(long nowPs) {
        if (state == State.INIT) {
            sendInit(nowPs);
        } else {
            counters.add(PortCounter.LLR_TX_TIMEOUTS, 1);
            replay(nowPs);
        }
    }

    /** The timer starts again only with the first frame, so a port that cannot send uses up no replays. */
    private void replay(long nowPs) {
        timer.cancel();
        boolean tooOld = config.maxAgePs() != 0 && nowPs - buffer.oldestPs() > config.maxAgePs();
        if (tooOld || (replays >= config.replays() && config.replays() != RetryConfig.UNLIMITED)) {
            flush(nowPs);
        } else {
            replays++;
            counters.add(PortCounter.LLR_TX_REPLAYS, 1);
            buffer.rewind();
        }
        transmitter.wake(nowPs);
    }

    private void flush(long nowPs) {
        counters.add(PortCounter.LLR_TX_FLUSHES, 1);
        discard(nowPs, DropReason.LLR_FLUSHED);
        state = State.FLUSH;
        if (config.reinit()) {
            init(nowPs);
        }
    }

    private void discard(long nowPs, DropReason reason) {
        timer.cancel();
        replays = 0;
        while (buffer.size() > 0) {
            chassis.drop(nowPs, port.index(), buffer.removeOldest(), reason);
        }
    }

    private void init(long nowPs) {
        state = State.INIT;
        initData = (initData + 1) & INIT_DATA_MASK;
        sendInit(nowPs);
    }

    private void sendInit(long nowPs) {
        counters.add(PortCounter.LLR_TX_INITS, 1);
        signal(nowPs, Signal.LLR_INIT, initData, next);
        timer.set(nowPs + timeoutPs);
    }

    private void signal(long nowPs, int kind, int capacity, int count) {
        port.links().signal(nowPs, port.index(), Signal.of(kind, 0, capacity, count));
    }
}
