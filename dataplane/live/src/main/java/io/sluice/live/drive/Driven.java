package io.sluice.live.drive;

import io.sluice.engine.Engine;

/**
 * An engine, and what stands in front of it.
 *
 * @param engine for looking at
 * @param inputs takes every input: the engine itself, or a recorder that passes them on
 */
public record Driven<E extends Engine>(E engine, Engine inputs) {
    public static <E extends Engine> Driven<E> directly(E engine) {
        return new Driven<>(engine, engine);
    }
}
