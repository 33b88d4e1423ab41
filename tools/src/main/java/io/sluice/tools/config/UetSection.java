package io.sluice.tools.config;

import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Section;

/** A NIC's {@code uet}. */
final class UetSection {
    static final Section KEYS = new Section("uet");

    private UetSection() {}

    static UetConfig read(Fields fields, NicConfig nic) {
        return nic.uet();
    }
}
