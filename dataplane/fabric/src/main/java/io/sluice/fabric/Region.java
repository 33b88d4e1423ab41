package io.sluice.fabric;

import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.FrameQueue;
import io.sluice.engine.frame.SlabPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that one thread runs at a time, with their pool. What they send to other regions, and those regions' frames that
 * they free, wait here until the window is over.
 */
final class Region implements FramePool {
    final int index;
    final long startPs;
    final Agenda agenda = new Agenda();
    final PortHeap ports = new PortHeap();

    private final SlabPool[] pools;
    private final SlabPool pool;
    private final List<Node<?>> nodes = new ArrayList<>();
    private final Crossings[] crossings;
    private final FrameQueue[] strays;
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
        strays = Stream.generate(FrameQueue::new).limit(pools.size()).toArray(FrameQueue[]::new);
    }

    @Override
    public @Nullable Frame allocate(int length) {
        return pool.allocate(length);
    }

    @Override
    public void release(Frame frame) {
        if (frame.pool().equals(pool)) {
            pool.release(frame);
            return;
        }
        int home = 0;
        while (!frame.pool().equals(pools[home])) {
            home++;
        }
        strays[home].add(frame);
    }

    /** Returns the node's number in the agenda. */
    int add(Node<?> node) {
        nodes.add(node);
        return agenda.add();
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

    void run(long endPs) {
        running = true;
        for (int block = 0; block < agenda.blockCount(); block++) {
            if (agenda.blockDuePs(block) <= endPs) {
                runBlock(block, endPs);
            }
        }
        running = false;
    }

    void collectFrom(Region[] all) {
        for (Region other : all) {
            other.crossings[index].deliver();
            FrameQueue freed = other.strays[index];
            for (Frame frame = freed.poll(); frame != null; frame = freed.poll()) {
                pool.release(frame);
            }
        }
    }

    long firstDuePs() {
        return agenda.firstDuePs();
    }

    long inputs() {
        return inputs;
    }

    void stopEngines(long nowPs) {
        nodes.forEach(node -> node.engine().stop(nowPs));
    }

    void clearWires() {
        nodes.forEach(Node::clearWires);
    }

    private void runBlock(int block, long endPs) {
        for (int node = block << Agenda.BLOCK_BITS, end = agenda.blockEnd(block); node < end; node++) {
            if (agenda.duePs(node) <= endPs) {
                inputs += nodes.get(node).run(agenda.duePs(node), endPs);
            }
        }
        agenda.review(block);
    }
}
