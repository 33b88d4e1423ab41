package io.sluice.tools.replay;

import io.sluice.tools.text.Printable;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of frame numbers, written as in {@code 1-5,9,72-}. */
final class FrameNumbers implements LongPredicate {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(\\h*-\\h*(\\d{1,18})?)?");

    /** Sorted, and each last is the highest so far, so that ranges may overlap. */
    private final long[] firsts;

    private final long[] lasts;

    /** Throws {@link IllegalArgumentException} if the text is wrong. */
    FrameNumbers(String flag, String text) {
        SortedMap<Long, Long> ranges = new TreeMap<>();
        for (String part : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part.strip());
            long first = range.matches() ? Long.parseLong(range.group(1)) : 0;
            if (first == 0 || last(range, first) < first) {
                throw new IllegalArgumentException(flag + ": " + Printable.quote(part)
                        + " is not a frame number from 1, or a range such as 1-5 or 72-");
            }
            ranges.merge(first, last(range, first), Math::max);
        }
        firsts = ranges.keySet().stream().mapToLong(Long::longValue).toArray();
        lasts = ranges.values().stream().mapToLong(Long::longValue).toArray();
        for (int i = 1; i < lasts.length; i++) {
            lasts[i] = Math.max(lasts[i], lasts[i - 1]);
        }
    }

    @Override
    public boolean test(long number) {
        int found = Arrays.binarySearch(firsts, number);
        int before = -found - 2;
        return found >= 0 || (before >= 0 && number <= lasts[before]);
    }

    private static long last(Matcher range, long first) {
        if (range.group(2) == null) {
            return first;
        }
        return range.group(3) == null ? Long.MAX_VALUE : Long.parseLong(range.group(3));
    }
}
