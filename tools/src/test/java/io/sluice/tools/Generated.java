package io.sluice.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files of the checkout that are made from the code. */
public final class Generated {
    private Generated() {}

    /** Checks that the file is current; with {@code -Dsluice.regenerate}, makes it so. */
    public static void check(String name, String content) throws IOException {
        Path file = Needs.projectRoot().resolve(name);
        if (Boolean.getBoolean("sluice.regenerate")) {
            Files.writeString(file, content);
        }
        assertThat(file)
                .as(
                        "%s is out of date. Run: scripts/mvn -Pquick -pl tools -am test -Dtest='*ManualTest' -Dsluice.regenerate",
                        name)
                .hasContent(content);
    }

    /** The same for a page whose generated part runs from this heading to the end. */
    public static void checkFrom(String name, String heading, String content) throws IOException {
        String page = Files.readString(Needs.projectRoot().resolve(name));
        assertThat(page).contains(heading + "\n");
        check(name, page.substring(0, page.indexOf(heading + "\n")) + heading + "\n" + content);
    }
}
