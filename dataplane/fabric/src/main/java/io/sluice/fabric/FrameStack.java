package io.sluice.fabric;

import io.sluice.engine.frame.Frame;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Frames in an array. Unlike in a linked list, the processor can fetch many of them from memory at once. */
final class FrameStack {
    private Frame[] frames = new Frame[16];
    private int size;

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads.
    private int fetched;

    void push(Frame frame) {
        if (size == frames.length) {
            frames = Arrays.copyOf(frames, 2 * size);
        }
        frames[size++] = frame;
    }

    @Nullable
    Frame peek() {
        return size == 0 ? null : frames[size - 1];
    }

    @Nullable
    Frame pop() {
        return size == 0 ? null : frames[--size];
    }

    /** Brings them all into the cache, and forgets them. */
    void prefetch() {
        int sum = 0;
        for (int i = 0; i < size; i++) {
            sum += frames[i].touch();
        }
        fetched = sum;
        size = 0;
    }
}
