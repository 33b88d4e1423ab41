package io.sluice.tools.nic.conform.script;

import org.jspecify.annotations.Nullable;

/** Carries one connection's frames to and from the endpoint, live or in virtual time. */
public interface Line {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Arrival(long timePs, byte[] frame) {}

    long nowPs();

    void send(byte[] frame);

    /** The next frame from the endpoint; null if none has come by the deadline. */
    @Nullable
    Arrival receive(long deadlinePs);
}
