package io.sluice.live;

import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the script that plays Linux hosts. */
final class Hosts {
    private Hosts() {}

    static List<String> words(String action, Object... arguments) {
        Path script = Needs.projectRoot().resolve("dataplane/live/src/test/resources/hosts.py");
        List<String> words = new ArrayList<>(List.of("python3", script.toString(), action));
        for (Object argument : arguments) {
            words.add(argument instanceof HostNamespace host ? host.pid() : argument.toString());
        }
        return words;
    }

    static void run(String action, Object... arguments) {
        Command.run(words(action, arguments)).orFail();
    }
}
