package io.sluice.tools.nic.conform;

import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.tools.nic.NicHost;
import io.sluice.tools.nic.NicProgram;
import io.sluice.tools.nic.conform.Outcome.Verdict;
import io.sluice.tools.nic.conform.script.Breach;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Tester;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the cases. A connection is kept for the next case until one fails or uses it up. */
final class Suite implements NicProgram {
    private final Setup setup;
    private final List<Case> cases;
    private final Function<Outcome, List<String>> text;
    private final Interceptor interceptor;
    private final List<Outcome> outcomes = new CopyOnWriteArrayList<>();
    private final Map<Endpoint, Open> open = new LinkedHashMap<>();
    private final Map<Endpoint, String> unreachable = new HashMap<>();
    private volatile long startPs;

    private record Open(Endpoint.Connection connection, Tester tester) {
        void close() {
            connection.closer().accept(tester);
        }
    }

    /** @param text the lines to print when a case has ended */
    Suite(Setup setup, List<Case> cases, Function<Outcome, List<String>> text) {
        this.setup = setup;
        this.cases = cases;
        this.text = text;
        interceptor = new Interceptor(setup.address());
    }

    /** The NIC that it must run on. */
    NicConfig adapt(NicConfig config) {
        return config.withStages(
                Stream.concat(config.stages().stream(), Stream.of(interceptor)).toList());
    }

    /** Those of the cases that have ended. */
    List<Outcome> outcomes() {
        return List.copyOf(outcomes);
    }

    /** When it started, in the time of the transcripts. */
    long startPs() {
        return startPs;
    }

    @Override
    public void start(NicHost host) {
        Bench bench = new Bench(host.nic(), setup, interceptor);
        startPs = bench.nowPs();
        bench.strand.start(() -> {
            for (Case test : cases) {
                outcomes.add(place(bench, test));
                text.apply(outcomes.getLast()).forEach(host::print);
            }
            open.values().forEach(Open::close);
            host.finish();
        });
    }

    private Outcome place(Bench bench, Case test) {
        if (test.name().equals(Case.OF_CNPS) && bench.nic.config().roce().version1()) {
            return Outcome.unrun(test, Verdict.NOT_APPLICABLE, "RoCEv1 has no CNPs");
        }
        Outcome unrun = Outcome.unrun(test, Verdict.NOT_APPLICABLE, "needs " + Endpoint.requirement(test));
        for (Endpoint endpoint : setup.services()) {
            if (!endpoint.abilities().containsAll(test.needs())) {
                continue;
            }
            if (unreachable.containsKey(endpoint)) {
                return Outcome.unrun(test, Verdict.ERROR, unreachable.get(endpoint));
            }
            String obstacle = canReuse(endpoint, test) ? null : endpoint.obstacle(test);
            if (obstacle == null) {
                return run(bench, endpoint, test);
            }
            unrun = Outcome.unrun(test, Verdict.NOT_APPLICABLE, obstacle);
        }
        return unrun;
    }

    private Outcome run(Bench bench, Endpoint endpoint, Case test) {
        Tester tester;
        try {
            tester = testerFor(bench, endpoint, test);
        } catch (Unreachable e) {
            String problem = endpoint.label() + ": " + e.getMessage();
            unreachable.put(endpoint, problem);
            return Outcome.unrun(test, Verdict.ERROR, problem);
        }
        long fromPs = bench.nowPs();
        Outcome outcome;
        try {
            tester.run(test);
            outcome = new Outcome(test, Verdict.PASS, endpoint.label(), bench.nowPs() - fromPs, null, List.of());
        } catch (Breach breach) {
            outcome = new Outcome(
                    test, Verdict.FAIL, endpoint.label(), bench.nowPs() - fromPs, breach, tester.transcript());
        }
        if (test.isFatal() || outcome.verdict() == Verdict.FAIL) {
            close(endpoint);
        }
        return outcome;
    }

    private Tester testerFor(Bench bench, Endpoint endpoint, Case test) {
        if (!canReuse(endpoint, test)) {
            close(endpoint);
            Endpoint.Connection connection = endpoint.connect(bench, test);
            open.put(
                    endpoint,
                    new Open(connection, new Tester(bench, connection.terms(), setup.timing(), bench.random)));
        }
        Open current = Objects.requireNonNull(open.get(endpoint));
        bench.attendTo(current.connection().terms().ownQp());
        return current.tester();
    }

    private boolean canReuse(Endpoint endpoint, Case test) {
        return open.containsKey(endpoint) && !test.needsFreshConnection();
    }

    private void close(Endpoint endpoint) {
        Open closing = open.remove(endpoint);
        if (closing != null) {
            closing.close();
        }
    }
}
