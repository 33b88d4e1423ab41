package io.sluice.tools.replay;

import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.ControlledMessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** Carries cues from the thread that reads to the player's, far enough ahead that a slow read makes no frame late. */
final class Feed {
    private static final int BYTES = 8 << 20;
    private static final int MESSAGE_TYPE = 1;

    /** The writer polls for space, since waking it would cost the player a system call. */
    private static final long FULL_WAIT_NS = 2_000_000;

    private final RingBuffer ring = new OneToOneRingBuffer(
            new UnsafeBuffer(ByteBuffer.allocateDirect(BYTES + RingBufferDescriptor.TRAILER_LENGTH)));
    private final Cue cue = new Cue();
    private final ControlledMessageHandler handler = this::onMessage;
    private Predicate<Cue> reader = _ -> false;
    private volatile boolean primed;
    private volatile boolean closed;
    private volatile boolean ranDry;

    /** Waits for space; false once the feed is closed. */
    boolean put(Cue next) {
        while (!closed) {
            int at = ring.tryClaim(MESSAGE_TYPE, next.size());
            if (at > 0) {
                next.write(ring.buffer(), at);
                ring.commit(at);
                if (next.kind == Cue.Kind.END) {
                    primed = true;
                }
                return true;
            }
            primed = true;
            LockSupport.parkNanos(FULL_WAIT_NS);
        }
        return false;
    }

    /** Offers the next cue to a reader, which returns whether it takes it. False if there is none, or it stays. */
    boolean poll(Predicate<Cue> taker) {
        reader = taker;
        long before;
        do {
            // The padding at the ring's end takes a read of its own.
            before = ring.consumerPosition();
            if (ring.controlledRead(handler, 1) > 0) {
                return true;
            }
        } while (ring.consumerPosition() != before);
        ranDry = true;
        return false;
    }

    /** Whether a poll has come to nothing since the last call. */
    boolean takeRanDry() {
        boolean dry = ranDry;
        ranDry = false;
        return dry;
    }

    /** Whether it has been full, or has had the last cue. */
    boolean isPrimed() {
        return primed;
    }

    void close() {
        closed = true;
    }

    @SuppressWarnings("UnusedVariable") // The handler's signature.
    private ControlledMessageHandler.Action onMessage(int type, MutableDirectBuffer buffer, int at, int length) {
        return reader.test(cue.read(buffer, at))
                ? ControlledMessageHandler.Action.CONTINUE
                : ControlledMessageHandler.Action.ABORT;
    }
}
