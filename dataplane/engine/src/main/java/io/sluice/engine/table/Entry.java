package io.sluice.engine.table;

import org.jspecify.annotations.Nullable;

/** A row of a {@link BoundedTable}, with a key of three numbers. Rows are reused, so whoever adds one resets it. */
public abstract class Entry {
    long first;
    long second;
    long third;

    @Nullable
    Entry next;

    public final long firstKey() {
        return first;
    }

    public final long secondKey() {
        return second;
    }

    public final long thirdKey() {
        return third;
    }
}
