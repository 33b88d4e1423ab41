package io.sluice.tools.text;

/** Tells the user of something in their settings that does not stop the run. */
public final class Warnings {
    private Warnings() {}

    public static void print(String warning) {
        System.err.println("sluice: warning: " + Printable.of(warning));
    }
}
