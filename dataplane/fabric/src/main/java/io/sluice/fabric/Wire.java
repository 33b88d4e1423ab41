package io.sluice.fabric;

import io.sluice.congestion.time.Pacer;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.timer.Timer;
import io.sluice.engine.timer.Timers;
import java.util.Arrays;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One direction of a link. A frame arrives when its last bit does; signals keep their place among the frames. */
public final class Wire {
    private final SlabPool pool;
    private final Node<?> to;
    private final int toPort;
    private final long delayPs;
    private final Pacer serialiser;
    private final Timer arrival;

    // A ring of what is on its way. An item without a frame is a signal.
    private long[] arrivalsPs = new long[4];
    private long[] signals = new long[4];
    private @Nullable Frame[] frames = new Frame[4];
    private int head;
    private int size;
    private boolean used;

    private Predicate<Frame> losesFrame = frame -> false;
    private LongPredicate losesSignal = signal -> false;

    Wire(Timers timers, SlabPool pool, Node<?> to, int toPort, long rateBps, long delayPs) {
        this.pool = pool;
        this.to = to;
        this.toPort = toPort;
        this.delayPs = delayPs;
        serialiser = new Pacer(rateBps);
        arrival = timers.create(this::deliver);
    }

    /** From now on, loses the frames that the test picks. */
    public void loseFrames(Predicate<Frame> test) {
        losesFrame = test;
    }

    /** From now on, loses the signals that the test picks. */
    public void loseSignals(LongPredicate test) {
        losesSignal = test;
    }

    void send(long atPs, Frame frame) {
        long endPs = serialiser.send(freeAtPs(atPs), PortPlan.wireBytes(frame.wireLength()));
        used = true;
        if (losesFrame.test(frame)) {
            pool.release(frame);
        } else {
            add(endPs + delayPs, frame, 0);
        }
    }

    void send(long atPs, long signal) {
        if (!losesSignal.test(signal)) {
            add(freeAtPs(atPs) + delayPs, null, signal);
        }
    }

    void clear() {
        arrival.cancel();
        while (size > 0) {
            Frame frame = frames[take()];
            if (frame != null) {
                pool.release(frame);
            }
        }
    }

    private long freeAtPs(long nowPs) {
        return Picos.isPending(serialiser.freeAtPs(), nowPs) && used ? serialiser.freeAtPs() : nowPs;
    }

    private void add(long arrivalPs, @Nullable Frame frame, long signal) {
        if (size == frames.length) {
            grow();
        }
        int slot = (head + size++) & (frames.length - 1);
        arrivalsPs[slot] = arrivalPs;
        frames[slot] = frame;
        signals[slot] = signal;
        arrival.set(arrivalsPs[head]);
    }

    private int take() {
        int slot = head;
        head = (head + 1) & (frames.length - 1);
        size--;
        return slot;
    }

    private void deliver(long nowPs) {
        int slot = take();
        if (size > 0) {
            arrival.set(arrivalsPs[head]);
        }
        Frame frame = frames[slot];
        if (frame == null) {
            to.engine().onSignal(nowPs, toPort, signals[slot]);
        } else {
            to.engine().onFrame(nowPs, toPort, frame);
        }
        to.reschedule();
    }

    /** Doubles the ring. The items that had wrapped round to its start move up behind the rest. */
    private void grow() {
        arrivalsPs = Arrays.copyOf(arrivalsPs, 2 * size);
        signals = Arrays.copyOf(signals, 2 * size);
        frames = Arrays.copyOf(frames, 2 * size);
        System.arraycopy(arrivalsPs, 0, arrivalsPs, size, head);
        System.arraycopy(signals, 0, signals, size, head);
        System.arraycopy(frames, 0, frames, size, head);
    }
}
