package io.sluice.tools.config.key;

import java.util.List;

/**
 * One key of a {@link Section}.
 *
 * @param names its name, and then any others that it goes by
 * @param fallback what holds without it, for the manual; {@link #REQUIRED} if it must be given
 */
public record Key<V>(List<String> names, Type<V> type, String fallback, String meaning) {
    public static final String REQUIRED = "required";

    public String name() {
        return names.getFirst();
    }

    public boolean isRequired() {
        return fallback.equals(REQUIRED);
    }
}
