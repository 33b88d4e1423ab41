package io.sluice.tools.replay;

import java.util.concurrent.atomic.AtomicLong;

/** What a replay has done so far. One thread counts, and any may read without disturbing it. */
final class Tally {
    private final AtomicLong frames = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong passes = new AtomicLong();
    private final AtomicLong position = new AtomicLong();
    private final AtomicLong elapsedNs = new AtomicLong();

    // These are for after the end.
    long cut;
    long foreign;
    final long[] unfit = new long[2];

    /** Counts what a cue says of the input. */
    void note(Cue cue) {
        position.setRelease(cue.kind == Cue.Kind.PASS_END ? 0 : cue.position);
        switch (cue.kind) {
            case FOREIGN -> foreign++;
            case UNFIT -> unfit[cue.port]++;
            case PASS_END -> add(passes, 1);
            default -> {}
        }
    }

    void sent(int length, boolean wasCut) {
        add(frames, 1);
        add(bytes, length);
        cut += wasCut ? 1 : 0;
    }

    void elapsedNs(long durationNs) {
        elapsedNs.setRelease(durationNs);
    }

    /** From the start to the last frame sent. */
    long elapsedNs() {
        return elapsedNs.get();
    }

    /** Handed to a port, which may yet fail to send them. */
    long frames() {
        return frames.get();
    }

    long bytes() {
        return bytes.get();
    }

    long passes() {
        return passes.get();
    }

    /** In the input, within this pass. */
    long position() {
        return position.get();
    }

    private static void add(AtomicLong counter, long amount) {
        counter.setRelease(counter.getPlain() + amount);
    }
}
