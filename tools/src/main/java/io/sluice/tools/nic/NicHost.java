package io.sluice.tools.nic;

import io.sluice.engine.nic.Nic;

/** What a {@link NicProgram} runs on, live or in virtual time. No method blocks. */
public interface NicHost {
    Nic nic();

    /** One line of results. */
    void print(String line);

    /** One line of progress. */
    void note(String line);

    /** Ends the run well. The NIC stops answering, so a program lingers first if its peer may still need it. */
    void finish();

    /** Ends the run with status 1. Only the first of these two calls counts. */
    void fail(String message);
}
