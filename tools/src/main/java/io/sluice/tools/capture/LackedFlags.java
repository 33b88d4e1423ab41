package io.sluice.tools.capture;

import java.util.Arrays;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Refuses by name the flags of another tool that we lack. They are declared as a hidden option with {@link #LABEL}. */
public final class LackedFlags {
    public static final String LABEL = "<lacked>";

    private LackedFlags() {}

    public static void refuse(CommandSpec spec, String tool) {
        for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
            if (option.paramLabel().equals(LABEL)) {
                String name = spec.commandLine().getParseResult().originalArgs().stream()
                        .flatMap(word -> names(option, word))
                        .findFirst()
                        .orElse(option.longestName());
                throw new ParameterException(spec.commandLine(), tool + "'s " + name + " is not supported");
            }
        }
    }

    /** The names of the option that a word holds. Short flags may stand together, and before a value. */
    private static Stream<String> names(OptionSpec option, String word) {
        boolean letters = word.matches("-[^-].*");
        return Arrays.stream(option.names())
                .filter(name -> letters
                        ? name.length() == 2 && word.indexOf(name.charAt(1)) > 0
                        : word.equals(name) || word.startsWith(name + "="));
    }
}
