package io.sluice.tools.replay;

import io.sluice.codec.ethernet.Ethernet;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.Decisions;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.node.Chassis;
import io.sluice.engine.port.PortContext;
import io.sluice.engine.throttle.Throttle;
import io.sluice.engine.timer.Timer;
import io.sluice.engine.timer.Timers;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The engine of a replay. It sends the frames of a feed, each at its time from one fixed start, or as soon after as its
 * port can take it. Until a frame leaves, its id holds the time at which it is due.
 */
final class Player implements Engine {
    /** An empty feed is looked at again after as long as it has been empty, within these bounds. */
    private static final long LEAST_POLL_PS = 10 * Picos.MICROSECOND;

    private static final long MOST_POLL_PS = 20 * Picos.MILLISECOND;

    /** So many cues in a row that send nothing may hold up the ports' thread. */
    private static final int MOST_IDLE_CUES = 1_024;

    /** What is made up for at once must be well within what a switch's headroom covers. */
    private static final int BURSTS_PER_REACTION = 5;

    private static final long MOST_LATENESS_NS = Picos.LONGEST / Picos.NANOSECOND;
    private static final int LATENESS_DIGITS = 3;

    private final Feed feed;
    private final FramePool pool;
    private final Listener listener;
    private final long durationNs;
    private final long burstPs;
    private final Outlet[] outlets;
    private final Timers timers;
    private final Timer turn;
    private final Timer timeUp;
    private final Tally tally = new Tally();
    private final Histogram latenessNs = new Histogram(MOST_LATENESS_NS, LATENESS_DIGITS);
    private final Predicate<Cue> taker = this::take;

    private State state = State.WAITING;
    private boolean started;
    private long leadPs;
    private long startPs;

    /** The time of the last input, less {@link #stalledPs}. All other times here are on this clock. */
    private long clockPs;

    private long stalledPs;
    private long turnPs;
    private long fedPs;
    private boolean fedAll;
    private boolean settling;
    private @Nullable Frame next;
    private int nextPort;

    private enum State {
        WAITING,
        PLAYING,
        ENDED
    }

    /** Hears the player on its thread, and must not block. */
    interface Listener {
        /** The last frame of a pass is on its way. */
        void onPass(Tally tally, long elapsedNs);

        /** No more frames will go to the ports. */
        void onEnd();
    }

    /** The configuration's ports say what each outlet obeys. */
    Player(
            SwitchConfig config,
            Feed feed,
            long durationNs,
            Listener listener,
            FramePool pool,
            Links links,
            long nowPs) {
        this.feed = feed;
        this.pool = pool;
        this.listener = listener;
        this.durationNs = durationNs;
        burstPs = config.reactionPs() / BURSTS_PER_REACTION;
        Chassis chassis = new Chassis(config.ports().size(), config.seed(), pool, Decisions.IGNORE);
        timers = chassis.timers();
        Timer own = timers.create(this::play);
        turn = own;
        timeUp = timers.create(this::end);
        outlets = new Outlet[config.ports().size()];
        Arrays.setAll(
                outlets,
                port -> new Outlet(
                        new PortContext(port, config, chassis, links), nowPs, this::onSent, own::setNoLaterThan));
        clockPs = nowPs;
    }

    /** Lets it play. The schedule starts this long after it has a frame and every link is up. */
    void begin(long leadPs) {
        if (state == State.WAITING) {
            state = State.PLAYING;
            this.leadPs = leadPs;
            fedPs = clockPs;
            turn.set(clockPs);
        }
    }

    /** Has the pool take its memory for frames of every size now, which would otherwise make some frames late. */
    void growPool() {
        for (int length = Ethernet.LENGTH; length <= FramePool.MAX_FRAME_BYTES; length += Ethernet.MIN_FRAME_LENGTH) {
            Frame frame = pool.allocate(length);
            if (frame != null) {
                pool.release(frame);
            }
        }
    }

    /** Sends no more. */
    void halt() {
        end(clockPs);
    }

    Tally tally() {
        return tally;
    }

    /** How long after its time each frame went to its port. */
    Histogram latenessNs() {
        return latenessNs;
    }

    long sentFrames(int port) {
        return outlets[port].sentFrames();
    }

    /** Of the pauses and CNPs of a port that obeys them. */
    PortCounters counters(int port) {
        return Objects.requireNonNull(outlets[port].throttle()).counters(clockPs);
    }

    /** Looks at the feed now, if it was waiting for it. */
    void wake() {
        if (state == State.PLAYING && next == null) {
            turn.setNoLaterThan(clockPs);
        }
    }

    @Override
    public int portCount() {
        return outlets.length;
    }

    @Override
    public void onFrame(long inputPs, int port, Frame frame) {
        onTick(inputPs);
        Throttle throttle = outlets[port].throttle();
        if (throttle == null || state == State.ENDED) {
            pool.release(frame);
        } else {
            throttle.receive(clockPs, frame);
            timers.run(clockPs);
        }
    }

    @Override
    public void onSignal(long inputPs, int port, long signal) {
        onTick(inputPs);
        Throttle throttle = outlets[port].throttle();
        if (throttle != null && state != State.ENDED) {
            throttle.onSignal(clockPs, signal);
        }
    }

    @Override
    public void onRoom(long inputPs, int port, long frames) {
        onTick(inputPs);
        settling = tally.frames() > 0;
        outlets[port].onRoom(clockPs, frames);
        resume(clockPs);
    }

    @Override
    public void onLink(long inputPs, int port, boolean up) {
        onTick(inputPs);
        outlets[port].onLink(up);
        resume(clockPs);
    }

    @Override
    public void onTick(long inputPs) {
        long nowPs = inputPs - stalledPs;
        // Room comes with the time from before the frames were sent, so the next time tells when they had gone.
        if (settling && nowPs != clockPs) {
            settling = false;
            tally.elapsedNs(Math.ceilDiv(nowPs - startPs, Picos.NANOSECOND));
        }
        clockPs = nowPs;
        long overduePs = nowPs - timers.nextDuePs(nowPs);
        if (overduePs > burstPs && started && state == State.PLAYING) {
            skipStall(overduePs - burstPs);
        }
        timers.run(clockPs);
    }

    @Override
    public long nextDeadlinePs() {
        return stalledPs + (settling ? clockPs + 1 : timers.nextDuePs(clockPs + Picos.LONGEST));
    }

    @Override
    public void stop(long inputPs) {
        end(clockPs);
        onTick(inputPs);
    }

    /**
     * Takes a stall out of the clock, and moves the start back by as much. So frames are as late as before, but the
     * rates of ports and QPs do not make up for the stall in one burst, which no pause could stop in time.
     */
    private void skipStall(long durationPs) {
        stalledPs += durationPs;
        clockPs -= durationPs;
        startPs -= durationPs;
        fedPs -= durationPs;
        turn.setNoLaterThan(clockPs - burstPs);
        setTimeUp();
    }

    private void setTimeUp() {
        if (durationNs != Plan.ENDLESS) {
            timeUp.set(Picos.later(clockPs, startPs + (durationNs + 1) * Picos.NANOSECOND));
        }
    }

    private void resume(long nowPs) {
        if (state == State.PLAYING) {
            turn.setNoLaterThan(nowPs);
        }
        timers.run(nowPs);
    }

    /** Sends what is due. Whatever stops it sets the timer again, now or when it ends. */
    private void play(long nowPs) {
        turnPs = nowPs;
        for (Frame frame = fetch(); frame != null && isReady(); frame = fetch()) {
            Outlet outlet = outlets[nextPort];
            long duePs = Picos.later(duePs(frame), outlet.freeAtPs(nowPs));
            if (Picos.isBefore(nowPs, duePs)) {
                turn.setNoLaterThan(duePs);
                return;
            }
            next = null;
            outlet.send(nowPs, frame);
            if (outlet.throttle() != null) {
                // The throttle's timers pass the frame on before the next one can overtake it.
                turn.setNoLaterThan(nowPs + 1);
                return;
            }
        }
    }

    private boolean isReady() {
        if (!started) {
            for (Outlet outlet : outlets) {
                if (!outlet.isUp()) {
                    return false;
                }
            }
            started = true;
            startPs = clockPs + leadPs;
            setTimeUp();
        }
        return outlets[nextPort].isOpen();
    }

    private long duePs(Frame frame) {
        return startPs + frame.id() * Picos.NANOSECOND;
    }

    /** The next frame, or null while there is none. */
    private @Nullable Frame fetch() {
        for (int i = 0; next == null && !fedAll; i++) {
            if (i == MOST_IDLE_CUES || !feed.poll(taker)) {
                long waitPs = i == MOST_IDLE_CUES ? 1 : Math.clamp(clockPs - fedPs, LEAST_POLL_PS, MOST_POLL_PS);
                turn.setNoLaterThan(clockPs + waitPs);
                return null;
            }
            fedPs = clockPs;
        }
        if (fedAll && isEmpty()) {
            end(turnPs);
        }
        return next;
    }

    private boolean isEmpty() {
        for (Outlet outlet : outlets) {
            if (!outlet.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** Returns false to see the cue again, when the pool has a frame for it. */
    private boolean take(Cue cue) {
        switch (cue.kind) {
            case FRAME -> {
                next = copy(cue);
                nextPort = cue.port;
                if (next == null) {
                    return false;
                }
            }
            case OVERHEARD -> overhear(cue);
            case END -> fedAll = true;
            default -> {}
        }
        tally.note(cue);
        if (cue.kind == Cue.Kind.PASS_END) {
            listener.onPass(tally, tally.frames() == 0 ? 0 : (clockPs - startPs) / Picos.NANOSECOND);
        }
        return true;
    }

    private void overhear(Cue cue) {
        for (Outlet outlet : outlets) {
            Throttle throttle = outlet.throttle();
            Frame frame = throttle == null ? null : copy(cue);
            if (throttle != null && frame != null) {
                throttle.overhear(turnPs, frame);
            }
        }
    }

    private @Nullable Frame copy(Cue cue) {
        Frame frame = pool.allocate(cue.length);
        if (frame != null) {
            frame.buffer().putBytes(frame.offset(), cue.buffer, cue.offset, cue.length);
            // With its recorded length a frame that was cut still parses, and so gets its priority and QP.
            frame.wireLength(Math.min(cue.wireLength, FramePool.MAX_FRAME_BYTES + 1));
            frame.id(cue.timeNs);
        }
        return frame;
    }

    /** Timers run at the times that they were set for, so lateness goes by the time of the input that ran them. */
    private void onSent(Frame frame) {
        settling = true;
        tally.sent(frame.length(), frame.length() < frame.wireLength());
        latenessNs.recordValue(Math.clamp((clockPs - duePs(frame)) / Picos.NANOSECOND, 0, MOST_LATENESS_NS));
    }

    private void end(long nowPs) {
        if (state == State.ENDED) {
            return;
        }
        state = State.ENDED;
        turn.cancel();
        timeUp.cancel();
        if (next != null) {
            pool.release(next);
            next = null;
        }
        for (Outlet outlet : outlets) {
            Throttle throttle = outlet.throttle();
            if (throttle != null) {
                throttle.stop(nowPs);
            }
        }
        listener.onEnd();
    }
}
