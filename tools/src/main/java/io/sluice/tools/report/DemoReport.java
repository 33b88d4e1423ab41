package io.sluice.tools.report;

import io.sluice.tools.demo.Incast;
import io.sluice.tools.demo.Outcome;
import io.sluice.tools.demo.Scheme;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The demo's runs side by side. As JSON it is what {@code demo --json} prints. */
public record DemoReport(int version, int senders, long rateBps, List<Outcome> runs, String capture) {
    private static final int VERSION = 1;

    /** The outcomes are in the order of {@link Scheme}. */
    public static DemoReport of(List<Outcome> runs, Path capture) {
        return new DemoReport(VERSION, Incast.SENDERS, Incast.RATE_BPS, runs, capture.toString());
    }

    public String text() {
        Table table = new Table(
                Stream.concat(Stream.of(""), Stream.of(Scheme.values()).map(Scheme::title))
                        .toList());
        row(table, "goodput, Mbit/s", run -> decimal("%.1f", run.goodputBps() / 1e6));
        row(table, "drops", run -> Table.count(run.drops()));
        row(table, "packets resent", run -> Table.count(run.resent()));
        row(table, "pauses", run -> Table.count(run.pauses()));
        row(table, "credit updates", run -> Table.count(run.creditUpdates()));
        row(table, "ECN marks", run -> Table.count(run.marks()));
        row(table, "CNPs", run -> Table.count(run.cnps()));
        row(table, "trims", run -> Table.count(run.trims()));
        row(table, "mean queue, KB", run -> decimal("%.0f", run.queueMeanBytes() / 1e3));
        row(table, "peak queue, KB", run -> decimal("%.0f", run.queuePeakBytes() / 1e3));
        row(table, "fairness (Jain)", run -> decimal("%.2f", run.fairness()));
        return table + """

                What to look for: tail drop loses packets, and go-back-N resends many for each.
                PFC and credits lose none, but keep the queue full. DCQCN slows the senders, so
                the queue is short and pauses are rare. UET trims, and resends only what was cut.

                The start of each run is in %s; open it in Wireshark.
                """.formatted(Printable.of(capture));
    }

    private void row(Table table, String label, Function<Outcome, String> cell) {
        table.row(Stream.concat(Stream.of(label), runs.stream().map(cell)).toList());
    }

    private static String decimal(String format, double value) {
        return String.format(Locale.ROOT, format, value);
    }
}
