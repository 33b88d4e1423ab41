package io.sluice.tools.simulate;

import io.sluice.congestion.time.Picos;
import io.sluice.fabric.run.Results;
import io.sluice.fabric.workload.CollectiveResult;
import io.sluice.fabric.workload.Flows;
import io.sluice.tools.html.Axis;
import io.sluice.tools.html.Plot;
import io.sluice.tools.html.Unit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plots of one run. */
final class RunPlots {
    /** With more jobs than colours, the flows of all are shown as one. */
    private static final int MOST_JOBS = 8;

    private static final Axis TIME = Axis.fitted("Time", Unit.SECONDS);

    private RunPlots() {}

    /** Completion times and slowdown, of the flows that completed. */
    static List<Plot> flows(Flows flows, double[] slowdownOf) {
        Map<String, int[]> jobs = completedByJob(flows);
        int[] all = jobs.values().stream().flatMapToInt(Arrays::stream).toArray();
        IntToDoubleFunction time = flow -> seconds(flows.endPs(flow) - flows.startPs(flow));
        IntToDoubleFunction slowdown = flow -> slowdownOf[flow];
        Plot times = new Plot(
                "Completion times",
                axis(Axis.fitted("Completion time", Unit.SECONDS), values(all, time)),
                Axis.linear("Completed flows", Unit.SHARE));
        Plot slowdowns = new Plot(
                "Slowdown by flow size",
                axis(Axis.fitted("Flow size", Unit.BYTES), values(all, flows::bytes)),
                axis(Axis.linear("Slowdown", Unit.NUMBER), values(all, slowdown)));
        jobs.forEach((job, completed) -> {
            times.distribution(job, values(completed, time));
            slowdowns.points(job, values(completed, flows::bytes), values(completed, slowdown));
        });
        return List.of(times, slowdowns);
    }

    /** Goodput, flow rates and queues on one time axis. */
    static List<Plot> timeline(Results results) {
        Results.Timeline timeline = results.timeline();
        int samples = timeline.goodputBps().values().size();
        double[] times = IntStream.rangeClosed(0, samples)
                .mapToDouble(sample -> seconds(results.startPs() + sample * timeline.intervalPs()))
                .toArray();
        Axis rate = Axis.linear("Goodput", Unit.BITS_PER_SECOND);
        int plotted = timeline.flowRatesBps().size();
        String which = plotted < results.flows().count() ? "the " + plotted + " largest flows" : "each flow";

        Plot total = new Plot("Goodput of all flows", TIME, rate).sharing("time");
        Plot each = new Plot("Goodput of " + which, TIME, rate).sharing("time").withLegend();
        Plot queues = new Plot("The deepest and the watched queues", TIME, Axis.linear("Depth", Unit.BYTES))
                .sharing("time")
                .withLegend();
        addRate(total, timeline.goodputBps(), times);
        timeline.flowRatesBps().forEach(series -> addRate(each, series, times));
        for (Results.Series queue : timeline.queuesBytes()) {
            // Every queue is empty at the start.
            queues.line(
                    queue.name(),
                    times,
                    indexed(times.length, i -> i == 0 ? 0 : queue.values().get(i - 1)));
        }
        return Stream.of(total, each, queues)
                .filter(plot -> plot != queues || !timeline.queuesBytes().isEmpty())
                .toList();
    }

    /** Bus bandwidth against size, with a line for each job. */
    static Plot busBandwidth(List<CollectiveResult> collectives) {
        Plot plot = new Plot(
                        "Bus bandwidth by size",
                        axis(
                                Axis.fitted("Size", Unit.BYTES),
                                collectives.stream()
                                        .mapToDouble(CollectiveResult::bytes)
                                        .toArray()),
                        Axis.linear("Bus bandwidth", Unit.BYTES_PER_SECOND))
                .withLegend();
        Map<String, List<CollectiveResult>> jobs = collectives.stream()
                .sorted(Comparator.comparingLong(CollectiveResult::bytes))
                .collect(Collectors.groupingBy(
                        each -> each.job() + " (" + each.algorithm() + ")", TreeMap::new, Collectors.toList()));
        jobs.forEach((job, runs) -> {
            double[] rates = runs.stream()
                    .mapToDouble(run -> 1e9 * Sheet.busBandwidth(run))
                    .toArray();
            plot.spread(job, runs.stream().mapToDouble(CollectiveResult::bytes).toArray(), rates, rates, rates);
        });
        return plot;
    }

    /** The axis, made logarithmic if the values are all positive and span more than a factor of twenty. */
    static Axis axis(Axis linear, double[] values) {
        double least = Arrays.stream(values).filter(Double::isFinite).min().orElse(0);
        double most = Arrays.stream(values).filter(Double::isFinite).max().orElse(0);
        return least > 0 && most > 20 * least ? Axis.logarithmic(linear.label(), linear.unit()) : linear;
    }

    /** A rate is that of the interval before its sample, so the last one is repeated to close its step. */
    private static void addRate(Plot plot, Results.Series series, double[] times) {
        List<Double> rates = series.values();
        if (!rates.isEmpty()) {
            plot.steps(series.name(), times, indexed(times.length, i -> rates.get(Math.min(i, rates.size() - 1))));
        }
    }

    private static Map<String, int[]> completedByJob(Flows flows) {
        int[] completed = IntStream.range(0, flows.count())
                .filter(flow -> flows.state(flow) == Flows.State.COMPLETED)
                .toArray();
        List<String> names =
                Arrays.stream(completed).mapToObj(flows::job).distinct().toList();
        if (names.size() > MOST_JOBS) {
            return Map.of("all jobs", completed);
        }
        Map<String, int[]> jobs = new LinkedHashMap<>();
        names.forEach(name -> jobs.put(
                name,
                Arrays.stream(completed)
                        .filter(flow -> flows.job(flow).equals(name))
                        .toArray()));
        return jobs;
    }

    private static double[] values(int[] flows, IntToDoubleFunction value) {
        return Arrays.stream(flows).mapToDouble(value).toArray();
    }

    private static double[] indexed(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).toArray();
    }

    private static double seconds(long picoseconds) {
        return (double) picoseconds / Picos.SECOND;
    }
}
