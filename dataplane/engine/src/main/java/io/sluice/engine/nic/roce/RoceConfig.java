package io.sluice.engine.nic.roce;

import io.sluice.congestion.control.Controls;
import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * How a NIC runs RoCE.
 *
 * @param version1 whether it sends RoCEv1 in place of RoCEv2
 * @param congestion makes the congestion control of each connection
 */
@RecordBuilder
public record RoceConfig(boolean version1, Controls congestion) implements RoceConfigBuilder.With {
    public static final RoceConfig DEFAULT = new RoceConfig(false, Controls.NONE);
}
