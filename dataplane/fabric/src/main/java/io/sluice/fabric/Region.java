package io.sluice.fabric;

import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.SlabPool;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that one thread runs at a time, with their pool. What they send to other regions, and those regions' frames that
 * they free, wait here until the window is over.
 */
final class Region implements FramePool {
    static final int SIDES = 2;

    final int index;
    final long startPs;
    final PortHeap ports = new PortHeap();
    final FrameStack arriving = new FrameStack();

    private final SlabPool[] pools;
    private final SlabPool pool;
    private final Agenda[] agendas = {new Agenda(), new Agenda()};
    private final Crossings[] crossings;

    /** Other regions' frames that have just been freed here. They are in the cache, so they are the first to be used. */
    private final FrameStack borrowed = new FrameStack();

    /** Those that were left at the end of a window, by their region. */
    private final FrameStack[] strays;

    private boolean running;
    private long inputs;

    /** What is on its way to the wires' far ends in one other region. */
    private static final class Crossings {
        Wire[] wires = new Wire[0];
        long[] arrivalsPs = {};
        long[] signals = {};

        @Nullable
        Frame[] frames = {};

        int size;

        void add(Wire wire, long arrivalPs, @Nullable Frame frame, long signal) {
            if (size == wires.length) {
                int capacity = Math.max(64, 2 * size);
                wires = Arrays.copyOf(wires, capacity);
                arrivalsPs = Arrays.copyOf(arrivalsPs, capacity);
                signals = Arrays.copyOf(signals, capacity);
                frames = Arrays.copyOf(frames, capacity);
            }
            wires[size] = wire;
            arrivalsPs[size] = arrivalPs;
            frames[size] = frame;
            signals[size++] = signal;
        }

        void deliver() {
            for (int i = 0; i < size; i++) {
                wires[i].add(arrivalsPs[i], frames[i], signals[i]);
            }
            size = 0;
        }
    }

    Region(int index, List<SlabPool> pools, long startPs) {
        this.index = index;
        this.pools = pools.toArray(SlabPool[]::new);
        this.startPs = startPs;
        pool = pools.get(index);
        crossings = Stream.generate(Crossings::new).limit(pools.size()).toArray(Crossings[]::new);
        strays = Stream.generate(FrameStack::new).limit(pools.size()).toArray(FrameStack[]::new);
    }

    @Override
    public @Nullable Frame allocate(int length) {
        Frame spare = borrowed.peek();
        return spare != null && SlabPool.renew(spare, length) ? borrowed.pop() : pool.allocate(length);
    }

    @Override
    public void release(Frame frame) {
        if (frame.pool().equals(pool)) {
            pool.release(frame);
        } else {
            borrowed.push(frame);
        }
    }

    Agenda agenda(int side) {
        return agendas[side];
    }

    /** Puts a frame, or else a signal, on a wire that starts here. */
    void send(Wire wire, long arrivalPs, @Nullable Frame frame, long signal) {
        int target = wire.to.region.index;
        if (target == index || !running) {
            wire.add(arrivalPs, frame, signal);
        } else {
            crossings[target].add(wire, arrivalPs, frame, signal);
        }
    }

    void run(int side, long endPs) {
        running = true;
        inputs += agendas[side].run(endPs);
        running = false;
        returnBorrowed();
    }

    void collectFrom(Region[] all) {
        for (Region other : all) {
            other.crossings[index].deliver();
            FrameStack freed = other.strays[index];
            for (Frame frame = freed.pop(); frame != null; frame = freed.pop()) {
                pool.release(frame);
            }
        }
    }

    long inputs() {
        return inputs;
    }

    void stopEngines(long nowPs) {
        nodes().forEach(node -> node.engine().stop(nowPs));
        returnBorrowed();
    }

    void clearWires() {
        nodes().forEach(Node::clearWires);
    }

    private Stream<Node<?>> nodes() {
        return Stream.of(agendas).flatMap(agenda -> agenda.nodes.stream());
    }

    private void returnBorrowed() {
        for (Frame frame = borrowed.pop(); frame != null; frame = borrowed.pop()) {
            int home = 0;
            while (!frame.pool().equals(pools[home])) {
                home++;
            }
            strays[home].push(frame);
        }
    }
}
