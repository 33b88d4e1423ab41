package io.sluice.engine.port;

import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FrameQueue;
import io.sluice.engine.frame.FrameSnapshot;
import io.sluice.engine.table.TimeQueue;
import java.util.Objects;

/** Copies of the frames that await acknowledgement, in order, and how far a replay of them has got. */
final class ReplayBuffer {
    private final TimeQueue firstSentPs = new TimeQueue();
    private FrameQueue sent = new FrameQueue();

    /** Those that follow {@link #sent}, and that the present replay has yet to send. */
    private FrameQueue waiting = new FrameQueue();

    void add(long nowPs, Frame copy) {
        assert waiting.isEmpty();
        sent.add(copy);
        firstSentPs.add(nowPs);
    }

    Frame removeOldest() {
        firstSentPs.remove();
        return Objects.requireNonNull((sent.isEmpty() ? waiting : sent).poll());
    }

    /** When the oldest frame first left. There must be one. */
    long oldestPs() {
        return firstSentPs.peek();
    }

    /** Starts a replay from the oldest frame. */
    void rewind() {
        for (Frame frame = waiting.poll(); frame != null; frame = waiting.poll()) {
            sent.add(frame);
        }
        FrameQueue empty = waiting;
        waiting = sent;
        sent = empty;
    }

    /** The next frame of the replay, which stays in the buffer. */
    Frame replayNext() {
        Frame frame = Objects.requireNonNull(waiting.poll());
        sent.add(frame);
        return frame;
    }

    /** The frames that the replay has yet to send. */
    int toReplay() {
        return waiting.size();
    }

    int size() {
        return sent.size() + waiting.size();
    }

    long bytes() {
        return sent.bytes() + waiting.bytes();
    }

    void transfer(FrameSnapshot snapshot) {
        snapshot.of(sent);
        snapshot.of(waiting);
        firstSentPs.transfer(snapshot);
    }
}
