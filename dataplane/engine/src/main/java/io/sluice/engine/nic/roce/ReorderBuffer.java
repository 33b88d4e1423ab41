package io.sluice.engine.nic.roce;

import io.sluice.engine.DropReason;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.timer.Timer;
import org.jspecify.annotations.Nullable;

/** Packets of one direction of a connection that came before their turn. All of a NIC's buffers share one bound. */
final class ReorderBuffer {
    private static final long NONE = -1;

    private final Context context;
    private final @Nullable Frame[] frames;
    private final Timer timer;
    private int size;

    /** Every frame's sequence number lies within one lap of the array from this. */
    private long floor;

    private long gap = NONE;

    /** Hears that a gap has been awaited for the reorder timeout. It may have been filled since. */
    @FunctionalInterface
    interface Overdue {
        void accept(long nowPs, long gap);
    }

    ReorderBuffer(Context context, Overdue overdue) {
        this.context = context;
        frames = new Frame[context.config.span()];
        timer = context.adapter.timers().create(nowPs -> overdue.accept(nowPs, gap));
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean has(long sequence) {
        return sequence >= floor && sequence - floor < frames.length && frames[slot(sequence)] != null;
    }

    /** Takes over a frame; false if it has that packet already, or no room. */
    boolean hold(Frame frame, long sequence, long expected) {
        skipTo(expected);
        if (has(sequence)) {
            return false;
        }
        if (sequence - floor >= frames.length || context.heldFrames >= context.config.reorderPackets()) {
            context.count(RoceCounter.REORDER_OVERFLOW);
            return false;
        }
        frames[slot(sequence)] = frame;
        size++;
        context.heldFrames++;
        context.count(RoceCounter.REORDER_HELD);
        return true;
    }

    /** Hands over the frame whose turn it is, if it has it. */
    @Nullable
    Frame take(long expected) {
        skipTo(expected);
        return remove(slot(expected));
    }

    /** The sequence number of its first frame. It must have one. */
    long first() {
        long sequence = floor;
        while (frames[slot(sequence)] == null) {
            sequence++;
        }
        return sequence;
    }

    /** Starts the wait for a gap, unless that is the one last awaited. */
    void await(long nowPs, long missing) {
        if (missing != gap) {
            gap = missing;
            timer.set(nowPs + context.config.reorderTimeoutPs());
        }
    }

    void clear(DropReason reason) {
        timer.cancel();
        for (int slot = 0; size > 0; slot++) {
            Frame frame = remove(slot);
            if (frame != null) {
                context.adapter.drop(frame, reason);
            }
        }
    }

    void close() {
        timer.retire();
    }

    /** Ends the frames whose turn has passed, as it does when a READ takes their PSNs. */
    private void skipTo(long expected) {
        for (; size > 0 && floor < expected; floor++) {
            Frame frame = remove(slot(floor));
            if (frame != null) {
                context.adapter.consume(frame);
            }
        }
        floor = expected;
    }

    private @Nullable Frame remove(int slot) {
        Frame frame = frames[slot];
        if (frame != null) {
            frames[slot] = null;
            size--;
            context.heldFrames--;
        }
        return frame;
    }

    private int slot(long sequence) {
        return (int) sequence & (frames.length - 1);
    }
}
