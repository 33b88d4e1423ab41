package io.sluice.tools.nic;

/** What a NIC is run for. It lives on the NIC's thread, driven by completions and timers, and never blocks. */
@FunctionalInterface
public interface NicProgram {
    /** Sets to work. The link may still be down. It must end by {@link NicHost#finish} or {@link NicHost#fail}. */
    void start(NicHost host);

    /** The user has asked it to stop, and the NIC closes a moment later. It may print what it has, and call finish. */
    default void interrupt() {}
}
