package io.sluice.live.port;

import io.sluice.live.config.LivePort;
import java.util.function.Consumer;

/**
 * What a port is given.
 *
 * @param reactionBytes what can arrive in the node's reaction time at the port's rate
 * @param ringLimitBytes the most memory for a receive ring
 */
record PortContext(
        int index,
        LivePort config,
        long reactionBytes,
        int ringLimitBytes,
        Outbox outbox,
        IoCounters counters,
        EngineSide engine,
        Reactor reactor,
        Consumer<String> messages) {}
