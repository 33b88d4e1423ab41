package io.sluice.engine.table;

import org.jspecify.annotations.Nullable;

/** An item that can be in one {@link Chain} at a time. */
public abstract class Chained<T extends Chained<T>> {
    @Nullable
    T ahead;

    @Nullable
    T behind;

    /** The item after it in its chain. */
    public final @Nullable T behind() {
        return behind;
    }

    /** The item before it in its chain. */
    public final @Nullable T ahead() {
        return ahead;
    }
}
