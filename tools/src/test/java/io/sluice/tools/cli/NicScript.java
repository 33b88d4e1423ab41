package io.sluice.tools.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Runs command lines of {@code sluice nic} one after another in one JVM, which is much quicker than one for each. */
public final class NicScript {
    private NicScript() {}

    /** The command that runs these lines. It prints each before its output, and stops at the first that fails. */
    public static List<String> words(List<String> lines) {
        var words = SluiceProcess.words();
        words.set(words.size() - 1, NicScript.class.getName());
        words.addAll(lines);
        return words;
    }

    public static void main(String[] lines) {
        var out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        for (String line : lines) {
            out.println("$ " + line);
            int status = Sluice.run(out, out, ("nic " + line).split(" +", -1));
            if (status != 0) {
                System.exit(status);
            }
        }
        System.exit(0);
    }
}
