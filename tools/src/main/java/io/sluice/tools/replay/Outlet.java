package io.sluice.tools.replay;

import io.sluice.congestion.time.Pacer;
import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.port.PortContext;
import io.sluice.engine.throttle.Throttle;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One port of the player. It knows when the port can take a frame, and passes frames through a throttle if need be. */
final class Outlet implements Links {
    /** The most that a throttle holds back. Beyond it the whole replay waits, and not only what was slowed. */
    static final long HOLD_BYTES = 16 << 20;

    private final int index;
    private final Links links;
    private final Consumer<Frame> onSent;
    private final @Nullable Pacer line;
    private final @Nullable Throttle throttle;
    private final LongConsumer onRelief;
    private boolean up;
    private long room;
    private long heldBytes;
    private long sentFrames;

    /**
     * Obeys what the port's configuration says: PFC if it has flow control, CNPs if it has a shim, and its rate.
     *
     * @param onSent sees each frame as it leaves
     * @param onRelief runs when a frame has left the throttle
     */
    Outlet(PortContext port, long nowPs, Consumer<Frame> onSent, LongConsumer onRelief) {
        index = port.index();
        links = port.links();
        this.onSent = onSent;
        this.onRelief = onRelief;
        PortConfig config = port.config();
        line = config.rateBps() == 0 ? null : new Pacer(config.rateBps());
        boolean obeys = config.shim() || config.flowControl() != PortConfig.FlowControl.NONE;
        throttle =
                obeys ? new Throttle(new PortContext(index, port.switchConfig(), port.chassis(), this), nowPs) : null;
    }

    @Nullable
    Throttle throttle() {
        return throttle;
    }

    boolean isUp() {
        return up;
    }

    /** Frames queue in a throttle only while they are paused or slowed, so that all others keep their order. */
    boolean isOpen() {
        return up && room > 0 && heldBytes < HOLD_BYTES;
    }

    boolean isEmpty() {
        return heldBytes == 0;
    }

    long sentFrames() {
        return sentFrames;
    }

    /** The first time, from this one on, at which the port's rate allows a frame. */
    long freeAtPs(long nowPs) {
        return line == null || line.isFree(nowPs) ? nowPs : line.freeAtPs();
    }

    void onLink(boolean isUp) {
        up = isUp;
    }

    void onRoom(long nowPs, long frames) {
        room = Math.min(Engine.UNLIMITED_ROOM, room + frames);
        if (throttle != null) {
            throttle.onRoom(nowPs, frames);
        }
    }

    void send(long nowPs, Frame frame) {
        if (line != null) {
            line.send(nowPs, PortPlan.wireBytes(frame.wireLength()));
        }
        if (throttle == null) {
            depart(nowPs, frame);
        } else {
            heldBytes += PortPlan.padded(frame.wireLength());
            throttle.send(nowPs, frame);
        }
    }

    @Override
    public void transmit(long atPs, int port, Frame frame) {
        heldBytes -= PortPlan.padded(frame.wireLength());
        depart(atPs, frame);
        onRelief.accept(atPs);
    }

    @Override
    public void transmitControl(long atPs, int port, Frame frame) {
        links.transmitControl(atPs, port, frame);
    }

    @Override
    public void signal(long atPs, int port, long signal) {
        links.signal(atPs, port, signal);
    }

    private void depart(long atPs, Frame frame) {
        room--;
        sentFrames++;
        onSent.accept(frame);
        links.transmit(atPs, index, frame);
    }
}
