package io.sluice.tools.text;

/** Keeps text from files, packets and other processes from steering a terminal. */
public final class Printable {
    private static final int LONGEST_QUOTE = 60;

    private Printable() {}

    /** The text on one line, with control and invisible characters written as escapes. */
    public static String of(String text) {
        StringBuilder safe = new StringBuilder();
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> safe.append("\\u%04x".formatted(c));
                default -> safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    /** The same in quotes, and cut short if it is long. */
    public static String quote(String text) {
        return "'" + of(text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }
}
