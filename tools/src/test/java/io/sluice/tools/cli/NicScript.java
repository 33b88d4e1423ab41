package io.sluice.tools.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** Runs command lines of {@code sluice nic} one after another in one JVM, which is much quicker than one for each. */
public final class NicScript {
    private static final int MOST_TRIES = 10;

    private NicScript() {}

    /** The command that runs these lines. It prints each before its output, and stops at the first that fails. */
    public static List<String> words(List<String> lines) {
        var words = SluiceProcess.words();
        words.set(words.size() - 1, NicScript.class.getName());
        words.addAll(lines);
        return words;
    }

    public static void main(String[] lines) {
        for (String line : lines) {
            System.out.println("$ " + line);
            run(line);
        }
        System.exit(0);
    }

    /** On a loaded machine a server may be later than a client cares to wait. */
    private static void run(String line) {
        for (int tries = 1; ; tries++) {
            var text = new StringWriter();
            var out = new PrintWriter(text);
            int status = Sluice.run(out, out, ("nic " + line).split(" +", -1));
            System.out.print(text);
            if (status == 0) {
                return;
            }
            if (tries == MOST_TRIES || !text.toString().matches("(?s).*(is the server running|nothing listens).*")) {
                System.exit(status);
            }
        }
    }
}
