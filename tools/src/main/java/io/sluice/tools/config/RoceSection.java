package io.sluice.tools.config;

import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.roce.RoceConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;

/** A NIC's {@code roce}. */
final class RoceSection {
    static final Section KEYS = new Section("roce");
    private static final Key<Integer> VERSION =
            KEYS.key("version", Numbers.integer(1, 2), "2", "RoCEv2 over UDP, or RoCEv1 straight over Ethernet.");

    private RoceSection() {}

    static RoceConfig read(Fields fields, NicConfig nic) {
        return nic.roce().withVersion1(fields.get(VERSION, 2) == 1);
    }
}
