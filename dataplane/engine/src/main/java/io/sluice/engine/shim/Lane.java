package io.sluice.engine.shim;

import io.sluice.engine.frame.FrameQueue;
import io.sluice.engine.frame.FrameSnapshot;
import io.sluice.engine.roce.Connections;
import org.jspecify.annotations.Nullable;

/** What waits to enter the switch in one priority. Frames that belong to no paced flow go first; flows take turns. */
final class Lane {
    final FrameQueue express = new FrameQueue();

    private @Nullable ShimFlow first;
    private @Nullable ShimFlow last;

    void add(ShimFlow flow) {
        flow.nextReady = null;
        if (last == null) {
            first = flow;
        } else {
            last.nextReady = flow;
        }
        last = flow;
    }

    @Nullable
    ShimFlow poll() {
        ShimFlow flow = first;
        if (flow != null) {
            first = flow.nextReady;
            last = first == null ? null : last;
        }
        return flow;
    }

    boolean isEmpty() {
        return first == null && express.isEmpty();
    }

    void transfer(FrameSnapshot snapshot, Connections<ShimFlow> connections) {
        snapshot.of(express);
        first = connections.transferReference(snapshot, first);
        for (ShimFlow flow = first; flow != null; flow = flow.nextReady) {
            flow.nextReady = connections.transferReference(snapshot, flow.nextReady);
            last = flow;
        }
    }
}
