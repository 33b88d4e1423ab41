package io.sluice.engine.port;

import io.sluice.engine.Links;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.node.Chassis;

/** What every part of one port needs at hand. */
public record PortContext(int index, SwitchConfig switchConfig, Chassis chassis, Links links) {
    public PortConfig config() {
        return switchConfig.ports().get(index);
    }

    public PortPlan plan() {
        return new PortPlan(switchConfig, index);
    }

    public PortCounters counters() {
        return chassis.counters(index);
    }
}
