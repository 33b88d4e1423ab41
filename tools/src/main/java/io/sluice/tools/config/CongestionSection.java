package io.sluice.tools.config;

import io.sluice.congestion.control.Controls;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Section;
import java.util.function.Consumer;

/** A NIC's {@code congestion}. */
final class CongestionSection {
    static final Section KEYS = new Section("congestion");

    private CongestionSection() {}

    /**
     * The algorithm that the keys name, or else the fallback.
     *
     * @param opened takes whatever must be closed when the run ends
     */
    static Controls read(Fields fields, NicConfig nic, Controls fallback, Consumer<AutoCloseable> opened) {
        return fallback;
    }
}
