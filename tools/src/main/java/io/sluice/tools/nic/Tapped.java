package io.sluice.tools.nic;

import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.frame.Frame;
import java.util.function.Function;

/** An engine whose frames, in and out, are also shown to the driver's first capture. */
final class Tapped<E extends Engine> implements Engine {
    private final Links links;
    private final boolean capturing;
    private final E engine;

    private record Tap(Links links) implements Links {
        @Override
        public void transmit(long atPs, int port, Frame frame) {
            links.capture(atPs, 0, port, true, frame);
            links.transmit(atPs, port, frame);
        }

        @Override
        public void transmitControl(long atPs, int port, Frame frame) {
            links.capture(atPs, 0, port, true, frame);
            links.transmitControl(atPs, port, frame);
        }

        @Override
        public void signal(long atPs, int port, long signal) {
            links.signal(atPs, port, signal);
        }
    }

    Tapped(Links links, boolean capturing, Function<Links, E> factory) {
        this.links = links;
        this.capturing = capturing;
        engine = factory.apply(capturing ? new Tap(links) : links);
    }

    E engine() {
        return engine;
    }

    @Override
    public int portCount() {
        return engine.portCount();
    }

    @Override
    public void onFrame(long nowPs, int port, Frame frame) {
        if (capturing) {
            // What was due earlier must be in the file first.
            engine.onTick(nowPs);
            links.capture(nowPs, 0, port, false, frame);
        }
        engine.onFrame(nowPs, port, frame);
    }

    @Override
    public void onSignal(long nowPs, int port, long signal) {
        engine.onSignal(nowPs, port, signal);
    }

    @Override
    public void onRoom(long nowPs, int port, long frames) {
        engine.onRoom(nowPs, port, frames);
    }

    @Override
    public void onLink(long nowPs, int port, boolean up) {
        engine.onLink(nowPs, port, up);
    }

    @Override
    public void onTick(long nowPs) {
        engine.onTick(nowPs);
    }

    @Override
    public long nextDeadlinePs() {
        return engine.nextDeadlinePs();
    }

    @Override
    public void stop(long nowPs) {
        engine.stop(nowPs);
    }
}
