package io.sluice.tools.decode;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Field;
import io.sluice.codec.field.TextBuffer;
import io.sluice.tools.text.Printable;
import java.util.List;

/** {@code -T fields}: a line per frame and a column per field. */
final class FieldsPrinter implements Printer {
    private final Field[] fields;
    private boolean header;
    private boolean bom;
    private char separator = '\t';
    private char aggregator = ',';
    private char occurrence = 'a';
    private String quote = "";

    FieldsPrinter(List<Field> fields, List<String> settings) {
        this.fields = fields.toArray(new Field[0]);
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            String value = setting.substring(equals + 1);
            switch (setting.substring(0, Math.max(equals, 0))) {
                case "header" -> header = choice(setting, value, "yn") == 'y';
                case "bom" -> bom = choice(setting, value, "yn") == 'y';
                case "separator" -> separator = character(setting, value);
                case "aggregator" -> aggregator = character(setting, value);
                case "occurrence" -> occurrence = choice(setting, value, "fla");
                case "quote" -> quote = List.of("\"", "'", "").get("dsn".indexOf(choice(setting, value, "dsn")));
                default ->
                    throw wrong(setting, "the keys are header, separator, occurrence, aggregator, quote and bom");
            }
        }
    }

    @Override
    public void begin(TextBuffer out) {
        // Unquoted, a quotation mark would open a quoted column to a CSV reader.
        out.reserve(!quote.isEmpty() ? quote : separator == '\t' ? "" : separator + "\"");
        out.put(bom ? "\uFEFF" : "");
        for (int i = 0; header && i < fields.length; i++) {
            out.put(fields[i].name()).put(i == fields.length - 1 ? '\n' : separator);
        }
    }

    @Override
    public void print(Dissection frame, TextBuffer out) {
        for (int i = 0; i < fields.length; i++) {
            Field field = fields[i];
            int at = field.first(frame);
            if (at != Field.NONE) {
                column(field, frame, at, quoted(out));
                quoted(out);
            }
            out.put(i == fields.length - 1 ? '\n' : separator);
        }
    }

    private TextBuffer quoted(TextBuffer out) {
        return quote.isEmpty() ? out : out.put(quote);
    }

    private void column(Field field, Dissection frame, int first, TextBuffer out) {
        for (int at = first; at != Field.NONE; ) {
            int next = occurrence == 'f' ? Field.NONE : field.next(frame, at);
            if (occurrence != 'l' || next == Field.NONE) {
                field.print(frame, at, out);
            }
            if (occurrence == 'a' && next != Field.NONE) {
                out.put(aggregator);
            }
            at = next;
        }
    }

    private static char choice(String setting, String value, String letters) {
        if (value.isEmpty() || letters.indexOf(Character.toLowerCase(value.charAt(0))) < 0) {
            throw wrong(setting, "choose from " + String.join(", ", letters.split("", letters.length())));
        }
        return Character.toLowerCase(value.charAt(0));
    }

    private static char character(String setting, String value) {
        String meant = value.equals("/t") ? "\t" : value.equals("/s") ? " " : value;
        if (meant.length() != 1 || meant.charAt(0) >= 0x80) {
            throw wrong(setting, "give one ASCII character, /t for a tab or /s for a space");
        }
        return meant.charAt(0);
    }

    private static IllegalArgumentException wrong(String setting, String advice) {
        return new IllegalArgumentException("-E " + Printable.quote(setting) + " is not supported; " + advice);
    }
}
