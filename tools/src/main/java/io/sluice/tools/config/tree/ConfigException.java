package io.sluice.tools.config.tree;

import io.sluice.tools.text.Printable;

/** Wrong settings. The message is one line with the place, the cause and the likely fix. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigException(String message) {
        super(Printable.of(message));
    }
}
