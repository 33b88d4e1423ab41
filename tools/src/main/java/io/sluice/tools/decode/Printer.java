package io.sluice.tools.decode;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.TextBuffer;

/** One form of output. */
interface Printer {
    default void begin(TextBuffer out) {}

    void print(Dissection frame, TextBuffer out);

    default void end(TextBuffer out) {}
}
