package io.sluice.tools.report;

import io.sluice.engine.DropReason;
import io.sluice.engine.counter.CounterInfo;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.counter.PriorityCounter;
import io.sluice.engine.nic.uet.UetCounter;
import io.sluice.live.port.IoCounter;
import io.sluice.tools.Generated;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes the tables of the counters' page from their declarations. */
class CounterManualTest {
    @Test
    void pageIsCurrent() throws IOException {
        Generated.checkFrom(
                "docs/counters.md",
                "## Each port",
                table(Stream.of(PortCounter.values()).map(PortCounter::info))
                        + "\n## Each priority of a port\n\nN is 0 to 7.\n"
                        + table(Stream.of(PriorityCounter.values()).map(counter -> counter.info("N")))
                        + "\n## Drops\n"
                        + table(Stream.of(DropReason.values()).map(PortCounters::info))
                        + "\n## Outside the engine\n"
                        + table(IoCounter.ALL.stream())
                        + "\n## A NIC's Ultra Ethernet transport\n"
                        + table(Stream.of(UetCounter.values()).map(UetCounter::info)));
    }

    private static String table(Stream<CounterInfo> counters) {
        return counters.map(counter -> "| `%s` | %s | %s |\n"
                        .formatted(
                                counter.name(),
                                counter.unit() + (counter.gauge() ? ", a level" : ""),
                                counter.meaning()))
                .collect(Collectors.joining("", "\n| Counter | Unit | Counts |\n| --- | --- | --- |\n", ""));
    }
}
