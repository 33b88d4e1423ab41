package io.sluice.engine.frame;

/** Whoever a queued frame's buffer space is charged to. */
@FunctionalInterface
public interface Account {
    void release(long nowPs, int bytes);
}
