package io.sluice.live.port;

/** Waiting for threads that are about to end. */
public final class Threads {
    private Threads() {}

    /** Waits even if interrupted, because what follows must not overlap with the thread. The interrupt is kept. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
