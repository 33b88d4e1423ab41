package io.sluice.tools.rewrite;

import io.sluice.codec.field.Field;
import io.sluice.codec.field.Literal;
import io.sluice.codec.field.Registry;
import io.sluice.tools.text.Printable;
import java.util.Arrays;
import java.util.Locale;

/** Reads the values of flags. A fault is an {@link IllegalArgumentException} that names the flag. */
final class Flags {
    private Flags() {}

    static IllegalArgumentException wrong(String flag, String problem) {
        return new IllegalArgumentException(flag + ": " + problem);
    }

    /** A value that fits a field, and is no subnet. */
    static Literal value(String flag, Field field, String text) {
        Literal value = subnet(flag, field, text);
        if (value.freeBits() != 0) {
            throw wrong(flag, Printable.quote(text) + " is a subnet, not an address");
        }
        return value;
    }

    static Literal subnet(String flag, Field field, String text) {
        try {
            return Literal.parse(field, text.strip());
        } catch (IllegalArgumentException e) {
            throw wrong(flag, String.valueOf(e.getMessage()));
        }
    }

    static long number(String flag, String field, String text) {
        return value(flag, Registry.field(field), text).low();
    }

    /** The two sides of the one separator that is outside brackets, without the brackets. */
    static String[] pair(String flag, String text, char separator) {
        String[] sides = text.split(separator == ':' ? ":(?![^\\[]*])" : String.valueOf(separator), -1);
        if (sides.length != 2) {
            String ipv6 = sides.length > 2 && text.contains("::") ? "; IPv6 goes in brackets" : "";
            throw wrong(
                    flag, Printable.quote(text) + " is not two values with '" + separator + "' between them" + ipv6);
        }
        Arrays.setAll(sides, i -> sides[i].replace("[", "").replace("]", ""));
        return sides;
    }

    static String choice(String flag, String text, String... choices) {
        String word = text.toLowerCase(Locale.ROOT);
        if (!Arrays.asList(choices).contains(word)) {
            throw wrong(flag, "choose from " + String.join(", ", choices) + ", not " + Printable.quote(text));
        }
        return word;
    }
}
