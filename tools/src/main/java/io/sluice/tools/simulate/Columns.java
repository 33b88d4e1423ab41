package io.sluice.tools.simulate;

import io.sluice.tools.config.key.Located;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import io.sluice.tools.text.Warnings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Chooses the columns of a comparison. */
final class Columns {
    private static final List<Comparison.Column> USUAL = List.of(
            new Comparison.Column("flows.completion_us.mean", "mean_us"),
            new Comparison.Column("flows.completion_us.p99", "p99_us"),
            new Comparison.Column("flows.completion_us.max", "max_us"),
            new Comparison.Column("flows.slowdown.p99", "p99_slowdown"),
            new Comparison.Column("flows.goodput_gbps", "goodput_gbps"),
            new Comparison.Column("flows.fairness", "fairness"),
            new Comparison.Column("queue_bytes.peak", "queue_peak_bytes"),
            new Comparison.Column("pause_us.total", "pause_us"),
            new Comparison.Column("marks", "marks"),
            new Comparison.Column("trims", "trims"),
            new Comparison.Column("drops", "drops"),
            new Comparison.Column("resends", "resends"));

    private Columns() {}

    /** Those asked for, or else the main figures that are not 0 throughout, with one for each job of several. */
    static List<Comparison.Column> of(List<Located<String>> asked, List<Comparison.Run> runs) {
        List<String> known = runs.stream()
                .flatMap(run -> run.figures().keySet().stream())
                .distinct()
                .toList();
        if (!asked.isEmpty()) {
            return asked.stream().map(figure -> named(figure, known)).toList();
        }
        List<Comparison.Column> columns = new ArrayList<>();
        List<String> goodputs = known.stream()
                .filter(path -> path.startsWith("jobs.") && path.endsWith(".goodput_gbps"))
                .toList();
        for (String goodput : goodputs) {
            String busBandwidth = goodput.replace(".goodput_gbps", ".busbw_gb_per_s");
            if (known.contains(busBandwidth) || goodputs.size() > 1) {
                columns.add(column(known.contains(busBandwidth) ? busBandwidth : goodput));
            }
        }
        USUAL.stream()
                .filter(column -> runs.stream()
                        .anyMatch(run -> run.figures()
                                        .getOrDefault(column.figure(), BigDecimal.ZERO)
                                        .signum()
                                != 0))
                .forEach(columns::add);
        return columns;
    }

    /** The runs are done by now, so a wrong name must not cost their results. A counter that stayed 0 is in no run. */
    private static Comparison.Column named(Located<String> figure, List<String> known) {
        if (!known.isEmpty()
                && !known.contains(figure.value())
                && !figure.value().startsWith("counters.")) {
            Warnings.print(figure.place() + ": no run has the figure " + Printable.quote(figure.value()) + "; "
                    + Spelling.advice(figure.value(), known));
        }
        return column(figure.value());
    }

    private static Comparison.Column column(String figure) {
        return USUAL.stream()
                .filter(column -> column.figure().equals(figure))
                .findFirst()
                .orElseGet(() -> new Comparison.Column(
                        figure, figure.replaceFirst("^(flows|jobs|counters|watched|sizes)\\.", "")));
    }
}
