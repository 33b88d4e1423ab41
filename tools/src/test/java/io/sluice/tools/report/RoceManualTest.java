package io.sluice.tools.report;

import io.sluice.engine.nic.roce.RoceCounter;
import io.sluice.tools.Generated;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes the table of RoCE's counters from their declarations. */
class RoceManualTest {
    @Test
    void pageIsCurrent() throws IOException {
        Generated.checkFrom(
                "docs/roce.md",
                "## Counters",
                Stream.of(RoceCounter.values())
                        .map(RoceCounter::info)
                        .map(info -> "| `%s` | %s | %s |\n".formatted(info.name(), info.unit(), info.meaning()))
                        .collect(Collectors.joining("", """

                                The names are mlx5's wherever it counts the same thing.

                                | Counter | Unit | Counts |
                                | --- | --- | --- |
                                """, "")));
    }
}
