package io.sluice.tools.nic.exchange;

import java.util.ArrayDeque;
import java.util.function.Consumer;

/** Things to do one after another, each of which says when it is done. */
public final class Steps {
    private final ArrayDeque<Consumer<Runnable>> waiting = new ArrayDeque<>();

    /** Adds a step, which is given what to run when it is done. One that fails runs nothing. */
    public Steps then(Consumer<Runnable> step) {
        waiting.add(step);
        return this;
    }

    public Steps thenIf(boolean wanted, Consumer<Runnable> step) {
        return wanted ? then(step) : this;
    }

    /** Adds a step that does not wait. */
    public Steps thenDo(Runnable action) {
        return then(next -> {
            action.run();
            next.run();
        });
    }

    public void run(Runnable last) {
        Consumer<Runnable> step = waiting.poll();
        if (step == null) {
            last.run();
        } else {
            step.accept(() -> run(last));
        }
    }
}
