package io.sluice.congestion.plugin;

import java.util.Locale;

/** A plug-in that a user picks by name. */
public interface Named {
    /** Its class's name in lower case, unless it says otherwise. */
    default String name() {
        return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }
}
