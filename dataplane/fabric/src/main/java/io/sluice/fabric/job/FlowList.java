package io.sluice.fabric.job;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.congestion.time.Picos;
import io.sluice.fabric.topology.Topology;
import io.sluice.fabric.workload.FlowGraph;
import java.util.List;
import java.util.stream.IntStream;

/** Flows that are given one by one. Each starts at its time, or when a trigger lets it. */
public record FlowList(List<Flow> flows, List<Trigger> triggers) implements Job {
    /** Each connection stays open for a while after its flow. */
    private static final long OPEN_PS = 2 * Picos.MILLISECOND;

    /** Up to this many waits, a trigger needs no join between its causes and its waiters. */
    private static final int FEW_WAITS = 64;

    /** One flow. Its lane is as in {@link FlowGraph#flow}. */
    public record Flow(int source, int destination, long bytes, long startPs, int lane) {}

    /**
     * Starts flows when others end. Flows go by their place in the list.
     *
     * @param firings how many causes must have happened before all waiters start; 0 if each starts the next waiter
     * @param causes events of {@link FlowGraph#sent} and {@link FlowGraph#received}
     * @param waiters flows whose start time is 0
     */
    public record Trigger(int firings, List<Integer> causes, List<Integer> waiters) {
        boolean needsJoin() {
            return firings > 0 && causes.size() > 1 && (long) causes.size() * waiters.size() > FEW_WAITS;
        }
    }

    public FlowList {
        flows = List.copyOf(flows);
        triggers = List.copyOf(triggers);
    }

    /** The same, later. */
    public FlowList delayed(long delayPs) {
        return new FlowList(
                flows.stream()
                        .map(flow -> new Flow(
                                flow.source(), flow.destination(), flow.bytes(), flow.startPs() + delayPs, flow.lane()))
                        .toList(),
                triggers);
    }

    @Override
    public void addTo(FlowGraph graph, Topology topology, SeededRandom random) {
        int[] steps = flows.stream()
                .mapToInt(flow ->
                        graph.flow(flow.source(), flow.destination(), flow.bytes(), flow.startPs(), flow.lane()))
                .toArray();
        for (Trigger trigger : triggers) {
            int[] events = trigger.causes().stream()
                    .mapToInt(event -> event == FlowGraph.sent(event / 2)
                            ? FlowGraph.sent(steps[event / 2])
                            : FlowGraph.received(steps[event / 2]))
                    .toArray();
            if (trigger.needsJoin()) {
                int join = graph.join(FlowGraph.NOWHERE, 0);
                waitFor(graph, join, events, trigger.firings());
                trigger.waiters().forEach(waiter -> graph.after(steps[waiter], FlowGraph.sent(join)));
                continue;
            }
            for (int i = 0; i < trigger.waiters().size(); i++) {
                waitFor(
                        graph,
                        steps[trigger.waiters().get(i)],
                        events,
                        trigger.firings() == 0 ? i + 1 : trigger.firings());
            }
        }
    }

    @Override
    public Extent extent(Topology topology) {
        double waits = triggers.stream()
                .filter(trigger -> !trigger.needsJoin())
                .mapToDouble(trigger ->
                        (double) trigger.causes().size() * trigger.waiters().size())
                .sum();
        // A wait takes about a tenth of what a step does.
        return new Extent(
                flows.size() + waits / 10,
                mostOpen(),
                0,
                flows.stream().mapToDouble(Flow::bytes).sum());
    }

    private int mostOpen() {
        long[] startsPs = flows.stream().mapToLong(Flow::startPs).sorted().toArray();
        int most = 0;
        for (int first = 0, last = 0; last < startsPs.length; last++) {
            while (startsPs[last] - startsPs[first] > OPEN_PS) {
                first++;
            }
            most = Math.max(most, last - first + 1);
        }
        return most;
    }

    private static void waitFor(FlowGraph graph, int step, int[] events, int count) {
        IntStream.of(events).forEach(event -> graph.after(step, event));
        graph.afterAny(step, count);
    }
}
