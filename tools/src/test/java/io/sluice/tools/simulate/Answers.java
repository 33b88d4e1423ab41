package io.sluice.tools.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.fabric.run.Simulation;
import io.sluice.testkit.Needs;
import io.sluice.tools.config.scenario.Plan;
import io.sluice.tools.config.scenario.ScenarioFile;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A file of config/scenarios with some changes. Each variant runs once, with the first seed, when it is first asked about. */
final class Answers {
    static final Path FOLDER = Needs.projectRoot().resolve("config/scenarios");

    private final ScenarioFile file;
    private final List<Assignment> changes;
    private final Map<String, Report> reports = new HashMap<>();

    Answers(String name, String... sets) {
        file = ScenarioFile.read(FOLDER.resolve(name + ".yaml"));
        changes =
                Stream.of(sets).map(set -> Assignment.parse(set, Place.of(set))).toList();
    }

    /** For a file without variants. */
    Report report() {
        return report("");
    }

    Report report(String variant) {
        return reports.computeIfAbsent(variant, this::run);
    }

    double of(String figure) {
        return of("", figure);
    }

    double of(String variant, String figure) {
        Map<String, BigDecimal> figures = report(variant).figures();
        assertThat(figures).containsKey(figure);
        return figures.get(figure).doubleValue();
    }

    private Report run(String variant) {
        List<String> chosen = variant.isEmpty() ? List.of() : List.of(variant);
        Plan plan = Versions.of(file, chosen, changes, List.of())
                .all()
                .getFirst()
                .file()
                .plan();
        try {
            Report report = new Report(plan, new Simulation(plan.scenario(), 1).run(Simulation.Observer.NONE));
            assertThat(report.isAsExpected()).as(report.ending()).isTrue();
            return report;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
