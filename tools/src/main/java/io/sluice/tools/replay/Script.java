package io.sluice.tools.replay;

import java.io.Flushable;
import java.io.IOException;

/** Turns captures into the cues of a whole replay: pass after pass, each frame with the time at which it is due. */
final class Script {
    /** Captures up to this size are kept after the first pass. Opening them again and again would make garbage. */
    private static final long SMALL_BYTES = 16 << 20;

    private final Captures captures;
    private final Plan plan;
    private final Schedule schedule;
    private final UniqueIp uniqueIp = new UniqueIp();
    private final Cue mark = new Cue();
    private long pass;
    private long frames;

    Script(Captures captures, Plan plan) {
        this.captures = captures;
        this.plan = plan;
        schedule = new Schedule(plan.pace(), plan.maxGapNs());
    }

    Plan plan() {
        return plan;
    }

    /** The share of the replay that is done at this point, or 0 if it has no known end. */
    double done(Tally tally) {
        double passes = (double) tally.passes()
                + (captures.size() == 0 ? 0 : Math.min(1, (double) tally.position() / (double) captures.size()));
        boolean sized = captures.size() > 0 || plan.passes() > 1;
        if ((!sized || plan.passes() == Plan.ENDLESS)
                && plan.limit() == Plan.ENDLESS
                && plan.durationNs() == Plan.ENDLESS) {
            return 0;
        }
        return Math.max(
                passes / (double) plan.passes(),
                Math.max(
                        (double) tally.frames() / (double) plan.limit(),
                        (double) tally.elapsedNs() / (double) plan.durationNs()));
    }

    /**
     * Gives the sink every cue but the end, until it wants no more.
     *
     * @param beforeWaiting flushed whenever a pipe may keep the reader waiting
     */
    void run(Cue.Sink sink, Flushable beforeWaiting) throws IOException {
        Preload kept = new Preload(plan.preload() ? Long.MAX_VALUE : plan.passes() > 1 ? SMALL_BYTES : 0);
        Cue.Sink timed = cue -> time(cue, sink);
        Cue.Sink keeping = cue -> {
            kept.add(cue);
            return time(cue, sink);
        };
        if (plan.preload() && !captures.read(kept::add, () -> {})) {
            throw new IOException(
                    "the captures do not fit in memory; leave out -K, or raise the limit with SLUICE_JAVA_OPTS=-XX:MaxDirectMemorySize=SIZE");
        }
        boolean more = plan.preload() ? kept.play(timed) : captures.read(keeping, beforeWaiting);
        // A pass without a frame would repeat for ever and do nothing.
        while (more && sink.accept(mark.mark(Cue.Kind.PASS_END)) && ++pass < plan.passes() && frames > 0) {
            schedule.delay(plan.passDelayNs());
            more = kept.isWhole() ? kept.play(timed) : captures.read(timed, beforeWaiting);
        }
    }

    private boolean time(Cue cue, Cue.Sink sink) throws IOException {
        if (cue.kind == Cue.Kind.NEW_CAPTURE) {
            schedule.newCapture();
            return true;
        }
        if (cue.length > 0 && pass >= plan.passesPerAddress()) {
            uniqueIp.apply(cue, pass / plan.passesPerAddress());
        }
        if (cue.kind == Cue.Kind.FRAME) {
            cue.timeNs = schedule.next(cue.timeNs, cue.length);
            frames++;
            if (cue.timeNs > plan.durationNs()) {
                return false;
            }
        }
        return sink.accept(cue) && frames < plan.limit();
    }
}
