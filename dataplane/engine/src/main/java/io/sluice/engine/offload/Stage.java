package io.sluice.engine.offload;

import io.sluice.congestion.plugin.Settings;

/**
 * A user's step in a switch or a NIC. It sees every frame but pauses, on the engine's thread, and must not block. For a
 * run to replay, it may go only by the packets that it is shown.
 */
@FunctionalInterface
public interface Stage {
    /** Inspects, changes or answers a packet, which is only lent. Returns true to pass it on, false to drop it. */
    boolean onPacket(Packet packet);

    /** Takes the user's settings, once, before the first packet. */
    default void configure(Settings settings) {}
}
