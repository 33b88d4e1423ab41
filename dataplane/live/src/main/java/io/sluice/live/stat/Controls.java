package io.sluice.live.stat;

import io.sluice.engine.switching.SwitchTables;

/** What other processes may ask of a running switch. It is called on threads of the control socket. */
public interface Controls {
    SwitchTables tables();

    /** Returns once the counters file shows it. */
    void clearCounters();
}
