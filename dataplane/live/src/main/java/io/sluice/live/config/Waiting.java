package io.sluice.live.config;

/**
 * How the ports' thread waits, in wall time.
 *
 * @param spinNs how long before an engine's deadline it stops sleeping and polls, since a sleep may end late. It needs
 *     {@link Threading#SHARED}.
 * @param patienceNs how long an interface may refuse a frame before it is dropped. A full NIC queue and a frame that
 *     will never go give the same error, and only time tells them apart.
 */
public record Waiting(long spinNs, long patienceNs) {
    /** For a switch, which sleeps when it can and lets no frame hold up a port. */
    public static final Waiting DEFAULT = new Waiting(0, 1_000_000);
}
