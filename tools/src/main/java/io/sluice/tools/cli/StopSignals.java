package io.sluice.tools.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Turns SIGINT and SIGTERM into an event, so that a command can finish its work and choose its exit status. A shutdown
 * hook could do so only by halting the JVM under all other hooks.
 */
public final class StopSignals {
    private StopSignals() {}

    /** Completes at the first signal. It goes by reflection, because the compiler's warning cannot be turned off. */
    public static CompletableFuture<Boolean> install() {
        CompletableFuture<Boolean> stop = new CompletableFuture<>();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle complete = MethodHandles.publicLookup()
                    .bind(stop, "complete", MethodType.methodType(boolean.class, Object.class));
            Object onSignal = MethodHandleProxies.asInterfaceInstance(
                    handler, MethodHandles.dropArguments(MethodHandles.insertArguments(complete, 0, true), 0, signal));
            Method handle = signal.getMethod("handle", signal, handler);
            for (String name : List.of("INT", "TERM")) {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), onSignal);
            }
        } catch (ReflectiveOperationException e) {
            throw new CommandException("cannot catch SIGINT and SIGTERM; is the JVM running with -Xrs?", e);
        }
        return stop;
    }
}
