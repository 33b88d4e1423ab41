package io.sluice.tools.simulate;

import io.sluice.fabric.run.Simulation;
import io.sluice.fabric.workload.Flows;
import io.sluice.tools.config.scenario.Plan;
import io.sluice.tools.config.scenario.ScenarioFile;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs scenarios that are given as text. */
final class Scenarios {
    private Scenarios() {}

    static Path write(Path folder, String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ScenarioFile read(Path folder, String yaml, String... sets) {
        return ScenarioFile.read(write(folder, "scenario.yaml", yaml)).with(changes(sets));
    }

    static List<Assignment> changes(String... sets) {
        return Stream.of(sets)
                .map(set -> Assignment.parse(set, Place.of("--set")))
                .toList();
    }

    static Report run(Path folder, String yaml, String... sets) {
        return run(read(folder, yaml, sets).plan());
    }

    static Report run(Plan plan) {
        try {
            return new Report(plan, new Simulation(plan.scenario(), 1).run(Simulation.Observer.NONE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static double figure(Report report, String path) {
        return report.figures().get(path).doubleValue();
    }

    /** Each flow as {@code 1>0:1000}. */
    static List<String> flows(Report report) {
        Flows flows = report.results().flows();
        return IntStream.range(0, flows.count())
                .mapToObj(flow -> flows.source(flow) + ">" + flows.destination(flow) + ":" + flows.bytes(flow))
                .toList();
    }
}
