package io.sluice.tools.text;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes maps, lists, text, numbers and flags as JSON or YAML, in ASCII. Unlike {@link Json} it loads no library, which a
 * short run would notice.
 */
public final class Plain {
    private static final int LINE = 118;
    private static final Pattern WORD = Pattern.compile("[A-Za-z0-9_/][A-Za-z0-9_/.+%-]*( [A-Za-z0-9_/.+%-]+)*");

    private Plain() {}

    /** A map that keeps its order, from keys and values in turn. */
    public static Map<String, Object> map(Object... pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put((String) pairs[i], pairs[i + 1]);
        }
        return map;
    }

    /** Each part goes on one line if it fits there. */
    public static String json(Object value) {
        StringBuilder text = new StringBuilder();
        json(value, "", text);
        return text.append('\n').toString();
    }

    public static String yaml(Map<?, ?> map) {
        StringBuilder text = new StringBuilder();
        yaml(map, "", "", text);
        return text.toString();
    }

    /** Each line as a YAML comment. */
    public static String comment(String text) {
        return text.lines().map(line -> ("# " + line).stripTrailing() + "\n").collect(Collectors.joining());
    }

    /** YAML on one line. */
    public static String line(Object value) {
        return line(value, false, Integer.MAX_VALUE);
    }

    private static void json(Object value, String indent, StringBuilder text) {
        String line = line(value, true, LINE);
        String inner = indent + "  ";
        if (indent.length() + line.length() <= LINE || !(value instanceof Map || value instanceof List)) {
            text.append(line);
        } else if (value instanceof Map<?, ?> map) {
            String before = "{\n";
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                text.append(before)
                        .append(inner)
                        .append(quoted(entry.getKey().toString()))
                        .append(": ");
                json(entry.getValue(), inner, text);
                before = ",\n";
            }
            text.append('\n').append(indent).append('}');
        } else {
            String before = "[\n";
            for (Object item : (List<?>) value) {
                text.append(before).append(inner).append(line(item, true, Integer.MAX_VALUE));
                before = ",\n";
            }
            text.append('\n').append(indent).append(']');
        }
    }

    private static void yaml(Map<?, ?> map, String firstIndent, String indent, StringBuilder text) {
        String before = firstIndent;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            String head = before + line(entry.getKey()) + ":";
            String line = line(entry.getValue());
            boolean fits = head.length() + line.length() < LINE;
            text.append(head);
            if (!fits && entry.getValue() instanceof Map<?, ?> inner) {
                yaml(inner, indent + "  ", indent + "  ", text.append('\n'));
            } else if (!fits && entry.getValue() instanceof List<?> items && items.getFirst() instanceof Map) {
                text.append('\n');
                items.forEach(item -> item(item, indent + "  ", text));
            } else {
                text.append(' ').append(line).append('\n');
            }
            before = indent;
        }
    }

    private static void item(Object item, String indent, StringBuilder text) {
        String line = line(item);
        if (indent.length() + line.length() >= LINE && item instanceof Map<?, ?> map) {
            yaml(map, indent + "- ", indent + "  ", text);
        } else {
            text.append(indent).append("- ").append(line).append('\n');
        }
    }

    /** It may be cut short once it is longer than the most. */
    private static String line(Object value, boolean isJson, int most) {
        if (value instanceof Map<?, ?> map) {
            StringBuilder text = new StringBuilder("{");
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                text.append(text.length() > 1 ? ", " : "").append(line(entry.getKey(), isJson, most));
                text.append(": ").append(line(entry.getValue(), isJson, most));
            }
            return text.append('}').toString();
        }
        if (value instanceof List<?> items) {
            StringBuilder text = new StringBuilder("[");
            for (int i = 0; i < items.size() && text.length() <= most; i++) {
                text.append(i > 0 ? ", " : "").append(line(items.get(i), isJson, most));
            }
            return text.append(']').toString();
        }
        if (value instanceof String word) {
            return isJson || !WORD.matcher(word).matches() || word.equalsIgnoreCase("null") ? quoted(word) : word;
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    private static String quoted(String word) {
        StringBuilder text = new StringBuilder("\"");
        for (int i = 0; i < word.length(); i++) {
            char c = word.charAt(i);
            if (c < ' ' || c > '~') {
                text.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                text.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return text.append('"').toString();
    }
}
