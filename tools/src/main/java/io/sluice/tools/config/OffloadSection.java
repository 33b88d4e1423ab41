package io.sluice.tools.config;

import io.sluice.engine.offload.Stage;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Section;
import java.util.List;

/** One of {@code offloads}. */
final class OffloadSection {
    static final Section KEYS = new Section("offload");

    private OffloadSection() {}

    static List<Stage> read(List<Fields> offloads) {
        return List.of();
    }
}
