package io.sluice.codec.filter;

import io.sluice.codec.field.Dissection;

/** A test of a frame. It is thread-safe, and allocates only if it reads {@code frame.comment}. */
@FunctionalInterface
public interface Filter {
    int MAX_LENGTH = 16_384;

    /** The most parentheses and negations around any test. */
    int MAX_NESTING = 64;

    /**
     * Compiles a display filter. A blank one matches every frame.
     *
     * @throws FilterException if it is wrong, or past a limit
     */
    static Filter compile(String text) {
        return new Parser(text).parse();
    }

    boolean matches(Dissection frame);
}
