package io.sluice.fabric.link;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.Engine;
import io.sluice.engine.frame.Fields;
import io.sluice.engine.frame.Frame;
import java.util.ArrayList;
import java.util.List;

/** Keeps every frame that reaches it, until the run stops, unless it is told not to. */
final class Sink implements Engine {
    final List<Frame> frames = new ArrayList<>();
    boolean keeps = true;
    private long lastPs;

    Sink(long startPs) {
        lastPs = startPs;
    }

    /** The PSNs of the RoCE frames, in order of arrival. */
    List<Integer> numbers() {
        return frames.stream().filter(Fields::isRoce).map(Fields::psn).toList();
    }

    @Override
    public int portCount() {
        return 1;
    }

    @Override
    public void onFrame(long nowPs, int port, Frame frame) {
        if (keeps) {
            frames.add(frame);
        } else {
            frame.pool().release(frame);
        }
    }

    @Override
    public void onSignal(long nowPs, int port, long signal) {}

    @Override
    public void onRoom(long nowPs, int port, long count) {}

    @Override
    public void onLink(long nowPs, int port, boolean up) {}

    @Override
    public void onTick(long nowPs) {
        lastPs = nowPs;
    }

    @Override
    public long nextDeadlinePs() {
        return lastPs + Picos.LONGEST;
    }

    @Override
    public void stop(long nowPs) {
        frames.forEach(frame -> frame.pool().release(frame));
    }
}
