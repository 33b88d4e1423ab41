package io.sluice.engine;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.sluice.congestion.time.Picos;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Engines must give the same decisions live, replayed and simulated, so the outside world may not reach them. */
class ArchitectureTest {
    private static final JavaClasses ENGINES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("io.sluice.engine", "io.sluice.congestion");

    @Test
    void seesBothModules() {
        assertThat(ENGINES.contain(Engine.class) && ENGINES.contain(Picos.class))
                .isTrue();
    }

    @Test
    void noThreadsSocketsFilesOrClocks() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.net..",
                        "java.nio.channels..",
                        "java.nio.file..",
                        "java.time..",
                        "java.util.concurrent..",
                        "java.security..",
                        "java.util.logging..",
                        "java.util.random..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Random.class, SplittableRandom.class, Runtime.class)
                .orShould()
                .dependOnClassesThat()
                .haveSimpleNameEndingWith("Clock")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(ENGINES);
    }

    @Test
    void noArithmeticThatDiffersBetweenMachines() {
        noClasses()
                .should()
                .callMethod(Math.class, "random")
                .orShould()
                .callMethod(Math.class, "pow", double.class, double.class)
                .orShould()
                .callMethod(Math.class, "exp", double.class)
                .orShould()
                .callMethod(Math.class, "log", double.class)
                .check(ENGINES);
    }
}
