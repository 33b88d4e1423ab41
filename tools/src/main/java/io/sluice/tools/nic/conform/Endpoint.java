package io.sluice.tools.nic.conform;

import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Terms;
import io.sluice.tools.nic.conform.script.Tester;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Something that the endpoint runs, to which the tester can connect. */
interface Endpoint {
    /** An open connection, and what ends it. */
    record Connection(Terms terms, Consumer<Tester> closer) {}

    /** Such as "ib_write_bw on port 18515". */
    String label();

    Set<Ability> abilities();

    /** Why it cannot give this case a fresh connection; null if it can. */
    default @Nullable String obstacle(Case test) {
        return null;
    }

    /** Opens a connection that suits the case, or throws {@link Unreachable}. */
    Connection connect(Bench bench, Case test);

    /** What an endpoint must be running for a case. */
    static String requirement(Case test) {
        if (test.needsRping()) {
            return "rping";
        }
        String allows = test.needs().stream()
                .map(need -> switch (need) {
                    case NO_BUFFERS -> "no send";
                    case READ_ONLY -> "no write";
                    default -> need.name().toLowerCase(Locale.ROOT);
                })
                .collect(Collectors.joining(", ", "a QP that allows ", ""));
        return PerftestServer.PROGRAMS.stream()
                .filter(program -> program.abilities().containsAll(test.needs()))
                .findFirst()
                .map(program -> program.name() + ", or " + allows)
                .orElse(allows);
    }
}
