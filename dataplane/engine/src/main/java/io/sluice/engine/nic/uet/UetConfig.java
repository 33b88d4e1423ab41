package io.sluice.engine.nic.uet;

import io.sluice.congestion.control.Controls;
import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * How a NIC runs Ultra Ethernet.
 *
 * @param congestion makes the congestion control of each destination
 */
@RecordBuilder
public record UetConfig(Controls congestion) implements UetConfigBuilder.With {
    public static final UetConfig DEFAULT = new UetConfig(Controls.NONE);
}
