package io.sluice.live.config;

import io.sluice.engine.config.PortConfig;

/**
 * One port of a live node.
 *
 * @param rateBps in the engine's time, or 0 if it is not shaped; it sizes the receive buffers, and the engine shapes
 * @param mtu the longest packet after the Ethernet header and tags
 */
public record LivePort(String name, PortSpec spec, long rateBps, int mtu) {
    /** An unshaped port with the default name and MTU. */
    public static LivePort of(PortSpec spec) {
        return new LivePort(spec.defaultName(), spec, 0, PortConfig.DEFAULT_MTU);
    }

    public long nominalRateBps() {
        return rateBps == 0 ? PortConfig.UNSHAPED_RATE_BPS : rateBps;
    }
}
