package io.sluice.tools.nic.conform.script;

import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks cases by name, where {@code *} stands for any characters. */
public final class Selection {
    private Selection() {}

    /**
     * Those that match one of {@code only}, if there are any, and none of {@code skip}.
     *
     * @throws IllegalArgumentException if a pattern matches no case, or no case is left
     */
    public static <C> List<C> of(List<C> all, Function<C, String> name, List<String> only, List<String> skip) {
        List<String> names = all.stream().map(name).toList();
        Set<String> chosen = only.isEmpty() ? new HashSet<>(names) : matching(names, only);
        chosen.removeAll(matching(names, skip));
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException("--skip leaves no case");
        }
        return all.stream().filter(each -> chosen.contains(name.apply(each))).toList();
    }

    private static Set<String> matching(List<String> names, List<String> patterns) {
        Set<String> found = new HashSet<>();
        for (String pattern : patterns) {
            String expression = Stream.of(pattern.strip().split("\\*+", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining(".*"));
            List<String> hits = names.stream()
                    .filter(Pattern.compile(expression, Pattern.CASE_INSENSITIVE)
                            .asMatchPredicate())
                    .toList();
            if (hits.isEmpty()) {
                throw new IllegalArgumentException(
                        "no case is named " + Printable.quote(pattern) + "; " + Spelling.advice(pattern, names));
            }
            found.addAll(hits);
        }
        return found;
    }
}
