package io.sluice.fabric;

import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.frame.SlabPool;
import io.sluice.engine.timer.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs engines over links with a rate and a delay. Nothing depends on the wall clock, so every run is the same. */
public final class Fabric {
    private final Timers timers = new Timers();
    private final SlabPool pool;
    private final List<Node<?>> nodes = new ArrayList<>();
    private long nowPs;

    public Fabric(SlabPool pool, long startPs) {
        this.pool = pool;
        nowPs = startPs;
        timers.run(startPs);
    }

    /** Adds the engine that the factory makes around its links. */
    public <E extends Engine> Node<E> add(Function<Links, E> factory) {
        Node<E> node = new Node<>(timers, factory);
        nodes.add(node);
        return node;
    }

    /** Joins two ports and brings the link up. Returns the direction from the first to the second. */
    public Wire connect(Node<?> one, int onePort, Node<?> other, int otherPort, long rateBps, long delayPs) {
        Wire there = new Wire(timers, pool, other, otherPort, rateBps, delayPs);
        one.attach(nowPs, onePort, there);
        other.attach(nowPs, otherPort, new Wire(timers, pool, one, onePort, rateBps, delayPs));
        return there;
    }

    public void runFor(long durationPs) {
        nowPs += durationPs;
        timers.run(nowPs);
    }

    public long nowPs() {
        return nowPs;
    }

    /** Stops the engines, and gives the frames still on the links back to the pool. */
    public void stop() {
        nodes.forEach(node -> node.engine().stop(nowPs));
        nodes.forEach(Node::clearWires);
    }
}
