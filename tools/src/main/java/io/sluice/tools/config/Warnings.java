package io.sluice.tools.config;

import io.sluice.tools.text.Printable;

/** Tells the user of something in their settings that does not stop the run. */
final class Warnings {
    private Warnings() {}

    static void print(String warning) {
        System.err.println("sluice: warning: " + Printable.of(warning));
    }
}
