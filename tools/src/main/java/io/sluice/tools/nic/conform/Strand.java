package io.sluice.tools.nic.conform;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.nic.Nic;
import io.sluice.engine.timer.Timer;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a script that waits run on a NIC, which must not. The script has a thread of its own, but the two threads take
 * turns: the NIC's stands still in a timer while the script's runs. So the script may use the NIC, in any kind of time.
 */
final class Strand {
    private final Nic nic;
    private final Timer timer;
    private final Semaphore scriptsTurn = new Semaphore(0);
    private final Semaphore nicsTurn = new Semaphore(0);
    private boolean ended;
    private @Nullable Throwable fault;

    Strand(Nic nic) {
        this.nic = nic;
        timer = nic.createTimer(_ -> resume());
    }

    void start(Runnable script) {
        Thread.ofPlatform().name("conform").daemon().start(() -> {
            scriptsTurn.acquireUninterruptibly();
            try {
                script.run();
            } catch (RuntimeException | Error e) {
                fault = e;
            }
            ended = true;
            nicsTurn.release();
        });
        wake();
    }

    /** Has the script look at its condition again. */
    void wake() {
        timer.setNoLaterThan(nic.nowPs());
    }

    /** For the script: lets the NIC run until the condition holds. False if it does not by the deadline. */
    boolean await(BooleanSupplier condition, long deadlinePs) {
        while (!condition.getAsBoolean()) {
            if (!Picos.isBefore(nic.nowPs(), deadlinePs)) {
                return false;
            }
            timer.setNoLaterThan(deadlinePs);
            nicsTurn.release();
            scriptsTurn.acquireUninterruptibly();
        }
        return true;
    }

    long nowPs() {
        return nic.nowPs();
    }

    void sleep(long durationPs) {
        await(() -> false, nic.nowPs() + durationPs);
    }

    private void resume() {
        if (!ended) {
            scriptsTurn.release();
            nicsTurn.acquireUninterruptibly();
            if (fault != null) {
                throw new IllegalStateException("the cases stopped: " + fault, fault);
            }
        }
    }
}
