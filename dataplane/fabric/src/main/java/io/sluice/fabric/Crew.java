package io.sluice.fabric;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Threads that help their caller through numbered jobs. Whoever is free takes the next, so a stalled one delays little. */
final class Crew implements AutoCloseable {
    /** Rounds follow each other within microseconds, which is sooner than a parked thread wakes. */
    private static final int SPINS = 2_000;

    private final List<Thread> helpers = new ArrayList<>();
    private final Thread.Builder threads = Thread.ofPlatform().daemon().name("sluice-fabric-", 1);
    private final int size;
    private volatile @Nullable Round round;
    private volatile boolean closed;

    private static final class Round {
        final int count;
        final IntConsumer job;
        final Thread caller = Thread.currentThread();
        final AtomicInteger taken = new AtomicInteger();
        final AtomicInteger done = new AtomicInteger();
        volatile @Nullable Throwable fault;

        Round(int count, IntConsumer job) {
            this.count = count;
            this.job = job;
        }

        void work() {
            for (int next = taken.getAndIncrement(); next < count; next = taken.getAndIncrement()) {
                try {
                    job.accept(next);
                } catch (RuntimeException | Error e) {
                    fault = e;
                }
                if (done.incrementAndGet() == count && !caller.equals(Thread.currentThread())) {
                    LockSupport.unpark(caller);
                }
            }
        }
    }

    /** The caller counts as one. The others start when they are first needed. */
    Crew(int size) {
        this.size = size;
    }

    /** Does every job from 0 up to the count, alone unless they are to be shared, and passes on what one throws. */
    void run(int count, IntConsumer job, boolean shared) {
        if (!shared || size == 1) {
            for (int next = 0; next < count; next++) {
                job.accept(next);
            }
            return;
        }
        while (helpers.size() < size - 1) {
            helpers.add(threads.start(this::help));
        }
        Round started = new Round(count, job);
        round = started;
        helpers.forEach(LockSupport::unpark);
        started.work();
        for (int waits = 0; started.done.get() < count; waits++) {
            pause(waits);
        }
        switch (started.fault) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }

    @Override
    public void close() {
        closed = true;
        helpers.forEach(LockSupport::unpark);
    }

    private void help() {
        Round last = null;
        for (int waits = 0; !closed; waits++) {
            Round present = round;
            if (present == null || present.equals(last)) {
                pause(waits);
            } else {
                last = present;
                present.work();
                waits = 0;
            }
        }
    }

    private static void pause(int waits) {
        if (waits < SPINS) {
            Thread.onSpinWait();
        } else {
            LockSupport.park();
        }
    }
}
