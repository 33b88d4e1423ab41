package io.sluice.fabric;

import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.timer.Timer;
import io.sluice.engine.timer.Timers;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One engine in a fabric, with the wires that leave its ports. */
public final class Node<E extends Engine> {
    private final E engine;
    private final Timers timers;
    private final Timer deadline;
    private final Outputs outputs = new Outputs();

    /** Apart from the node, so that it can be handed to the engine's factory. */
    private static final class Outputs implements Links {
        @Nullable
        Wire[] wires = {};

        @Override
        public void transmit(long atPs, int port, Frame frame) {
            wire(port).send(atPs, frame);
        }

        @Override
        public void transmitControl(long atPs, int port, Frame frame) {
            transmit(atPs, port, frame);
        }

        @Override
        public void signal(long atPs, int port, long signal) {
            wire(port).send(atPs, signal);
        }

        Wire wire(int port) {
            return Objects.requireNonNull(wires[port], "the port is not connected");
        }
    }

    Node(Timers timers, Function<Links, E> factory) {
        this.timers = timers;
        engine = factory.apply(outputs);
        outputs.wires = new Wire[engine.portCount()];
        deadline = timers.create(nowPs -> {
            engine.onTick(nowPs);
            reschedule();
        });
    }

    public E engine() {
        return engine;
    }

    /** Lets a program use the engine between runs, such as to post work to a NIC. */
    public void call(Consumer<E> action) {
        engine.onTick(timers.nowPs());
        action.accept(engine);
        reschedule();
    }

    /** The wire that leaves this port. */
    public Wire wire(int port) {
        return outputs.wire(port);
    }

    void attach(long nowPs, int port, Wire wire) {
        outputs.wires[port] = wire;
        engine.onLink(nowPs, port, true);
        engine.onRoom(nowPs, port, Engine.UNLIMITED_ROOM);
        reschedule();
    }

    void reschedule() {
        deadline.set(engine.nextDeadlinePs());
    }

    void clearWires() {
        for (Wire wire : outputs.wires) {
            if (wire != null) {
                wire.clear();
            }
        }
    }
}
