package io.sluice.tools.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Guesses what a mistyped word was meant to be. */
public final class Spelling {
    private static final int MOST_LISTED = 24;
    private static final int LONGEST_WORD = 64;

    private Spelling() {}

    /** The end of an error message: the nearest of the known words or, if none is near, a list of them. */
    public static String advice(String word, Collection<String> known) {
        return nearest(word, known)
                .map(match -> "did you mean " + Printable.quote(match) + "?")
                .orElseGet(() -> "choose from "
                        + known.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
                        + (known.size() > MOST_LISTED ? ", ..." : ""));
    }

    private static Optional<String> nearest(String word, Collection<String> known) {
        if (word.length() > LONGEST_WORD) {
            return Optional.empty();
        }
        String typed = word.toLowerCase(Locale.ROOT);
        return known.stream()
                .min(Comparator.comparingInt(match -> distance(typed, match)))
                .filter(match -> distance(typed, match) <= (typed.length() + 1) / 3)
                .or(() -> known.stream()
                        .filter(match -> Math.min(typed.length(), match.length()) > 2)
                        .filter(match -> match.contains(typed) || typed.contains(match))
                        .findFirst());
    }

    /** Edits between the two, where swapping neighbours is one edit. */
    private static int distance(String typed, String known) {
        String word = known.toLowerCase(Locale.ROOT);
        int[][] edits = new int[typed.length() + 1][word.length() + 1];
        for (int i = 0; i <= typed.length(); i++) {
            for (int j = 0; j <= word.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (typed.charAt(i - 1) == word.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && typed.charAt(i - 1) == word.charAt(j - 2)
                        && typed.charAt(i - 2) == word.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[typed.length()][word.length()];
    }
}
