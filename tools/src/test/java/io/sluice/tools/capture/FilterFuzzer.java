package io.sluice.tools.capture;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.filter.Filter;
import io.sluice.codec.filter.FilterException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Any text is a filter that can test frames, or is refused with a column inside it. */
public final class FilterFuzzer {
    private static final List<Dissection> FRAMES =
            Samples.frames().stream().map(Samples::dissect).toList();

    private FilterFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        String text = new String(data, StandardCharsets.UTF_8);
        Filter filter;
        try {
            filter = Filter.compile(text);
        } catch (FilterException e) {
            if (e.column() < 1 || e.column() > text.length() + 1) {
                throw new AssertionError("a column outside the filter", e);
            }
            return;
        }
        FRAMES.forEach(filter::matches);
    }
}
