package io.sluice.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** A test's prerequisites. A missing one skips the test and says so, except in CI, where it fails. */
public final class Needs {
    private Needs() {}

    /** The root of the checkout. */
    public static Path projectRoot() {
        return Path.of(System.getProperty("sluice.root", ".")).toAbsolutePath().normalize();
    }

    /** A file or folder of the third-party material that lies beside the checkout, in {@code shared}. */
    public static Path shared(String name) {
        Path path = projectRoot().resolveSibling("shared").resolve(name);
        that(Files.exists(path), path.toString());
        return path;
    }

    /** Programs that must be on the PATH. */
    public static void programs(String... names) {
        String[] folders = System.getenv().getOrDefault("PATH", "").split(":", -1);
        for (String name : names) {
            that(Arrays.stream(folders).anyMatch(folder -> Files.isExecutable(Path.of(folder, name))), name);
        }
    }

    /** Root, with the right to make network namespaces. */
    public static void root() {
        programs("ip", "unshare");
        that(Command.run("unshare", "--net", "true").status() == 0, "root, to make network namespaces");
    }

    public static void that(boolean present, String what) {
        if (present) {
            return;
        }
        if ("true".equals(System.getenv("CI"))) {
            Assertions.fail("CI lacks " + what);
        }
        System.err.println("Skipped: this test needs " + what);
        Assumptions.abort("needs " + what);
    }
}
