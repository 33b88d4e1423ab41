package io.sluice.tools.replay;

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

    private static final long MOST_LATENESS_NS = Picos.LONGEST / Picos.NANOSECOND;
    private static final int LATENESS_DIGITS = 3;

    private final Feed feed;
    private final FramePool pool;
    private final Listener listener;
    private final long durationNs;
    private final Outlet[] outlets;
    private final Timers timers;
    private final Timer turn;
    private final Timer timeUp;
    private final Tally tally = new Tally();
    private final Histogram latenessNs = new Histogram(MOST_LATENESS_NS, LATENESS_DIGITS);
    private final Predicate<Cue> taker = this::take;

    private State state = State.WAITING;
    private boolean started;
    private long startPs;
    private long lastInputPs;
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
        lastInputPs = nowPs;
    }

    /** Lets it play after this lead. The schedule starts once it has a frame, and every link is up. */
    void begin(long leadPs) {
        if (state == State.WAITING) {
            state = State.PLAYING;
            fedPs = lastInputPs + leadPs;
            turn.set(fedPs);
        }
    }

    /** Sends no more. */
    void halt() {
        end(lastInputPs);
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
        return Objects.requireNonNull(outlets[port].throttle()).counters(lastInputPs);
    }

    /** Looks at the feed now, if it was waiting for it. */
    void wake() {
        if (state == State.PLAYING && next == null) {
            turn.setNoLaterThan(lastInputPs);
        }
    }

    @Override
    public int portCount() {
        return outlets.length;
    }

    @Override
    public void onFrame(long nowPs, int port, Frame frame) {
        onTick(nowPs);
        Throttle throttle = outlets[port].throttle();
        if (throttle == null || state == State.ENDED) {
            pool.release(frame);
        } else {
            throttle.receive(nowPs, frame);
            timers.run(nowPs);
        }
    }

    @Override
    public void onSignal(long nowPs, int port, long signal) {
        onTick(nowPs);
    }

    @Override
    public void onRoom(long nowPs, int port, long frames) {
        onTick(nowPs);
        settling = started;
        outlets[port].onRoom(nowPs, frames);
        resume(nowPs);
    }

    @Override
    public void onLink(long nowPs, int port, boolean up) {
        onTick(nowPs);
        outlets[port].onLink(up);
        resume(nowPs);
    }

    @Override
    public void onTick(long nowPs) {
        // Room comes with the time from before the frames were sent, so the next time tells when they had gone.
        if (settling && nowPs != lastInputPs) {
            settling = false;
            tally.elapsedNs(Math.ceilDiv(nowPs - startPs, Picos.NANOSECOND));
        }
        lastInputPs = nowPs;
        timers.run(nowPs);
    }

    @Override
    public long nextDeadlinePs() {
        return settling ? lastInputPs + 1 : timers.nextDuePs(lastInputPs + Picos.LONGEST);
    }

    @Override
    public void stop(long nowPs) {
        end(nowPs);
        onTick(nowPs);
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
            startPs = lastInputPs;
            if (durationNs != Plan.ENDLESS) {
                timeUp.set(startPs + (durationNs + 1) * Picos.NANOSECOND);
            }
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
                long waitPs = i == MOST_IDLE_CUES ? 1 : Math.clamp(lastInputPs - fedPs, LEAST_POLL_PS, MOST_POLL_PS);
                turn.setNoLaterThan(lastInputPs + waitPs);
                return null;
            }
            fedPs = lastInputPs;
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
            listener.onPass(tally, started ? (lastInputPs - startPs) / Picos.NANOSECOND : 0);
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
        latenessNs.recordValue(Math.clamp((lastInputPs - duePs(frame)) / Picos.NANOSECOND, 0, MOST_LATENESS_NS));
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
