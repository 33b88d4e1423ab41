package io.sluice.codec.filter;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** Cuts a filter into words, quoted strings and signs, one at a time. */
final class Scanner {
    enum Kind {
        WORD,
        STRING,
        SIGN,
        END
    }

    private static final String[] SIGNS = {"===", "!==", "==", "!=", "~=", "<=", ">=", "&&", "||", "^^", ".."};

    private final String source;
    private Kind kind = Kind.END;
    private String text = "";
    private byte[] bytes = {};
    private int start;
    private int end;

    Scanner(String source) {
        this.source = source;
        advance();
    }

    Kind kind() {
        return kind;
    }

    /** The token, or what a string holds. */
    String text() {
        return text;
    }

    /** What a string holds, where an escape is one byte. */
    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    boolean is(String... spellings) {
        return kind != Kind.STRING && Arrays.asList(spellings).contains(text);
    }

    /** Moves on if the token is one of these. */
    boolean take(String... spellings) {
        boolean found = is(spellings);
        if (found) {
            advance();
        }
        return found;
    }

    void expect(String sign) {
        if (!take(sign)) {
            throw unexpected("'" + sign + "'");
        }
    }

    FilterException unexpected(String wanted) {
        String found = kind == Kind.END ? "the filter ends" : "found '" + source.substring(start, end) + "'";
        return new FilterException(start, "expected " + wanted + ", but " + found);
    }

    void advance() {
        start = end;
        while (start < source.length()
                && (Character.isWhitespace(source.charAt(start)) || source.charAt(start) == '\uFEFF')) {
            start++;
        }
        end = start;
        if (start < source.length() && source.charAt(start) == '"') {
            string();
            return;
        }
        while (end < source.length() && isWordPart(source.charAt(end)) && !source.startsWith("..", end)) {
            end++;
        }
        kind = end > start ? Kind.WORD : start == source.length() ? Kind.END : Kind.SIGN;
        if (kind == Kind.SIGN) {
            end += signLength();
        }
        text = source.substring(start, end);
    }

    private static boolean isWordPart(char c) {
        return (c < 0x80 && Character.isLetterOrDigit(c)) || "_.:-/".indexOf(c) >= 0;
    }

    private int signLength() {
        for (String sign : SIGNS) {
            if (source.startsWith(sign, start)) {
                return sign.length();
            }
        }
        return Character.charCount(source.codePointAt(start));
    }

    private void string() {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (end++; end < source.length() && source.charAt(end) != '"'; ) {
            int c = source.codePointAt(end);
            end += Character.charCount(c);
            if (c == '\\') {
                content.write(escape());
            } else {
                content.writeBytes(Character.toString(c).getBytes(StandardCharsets.UTF_8));
            }
        }
        if (end == source.length()) {
            throw new FilterException(start, "this string has no closing quote");
        }
        end++;
        kind = Kind.STRING;
        bytes = content.toByteArray();
        text = content.toString(StandardCharsets.UTF_8);
    }

    private int escape() {
        int named = end < source.length() ? "\\\"'tnr0".indexOf(source.charAt(end)) : -1;
        if (named >= 0) {
            end++;
            return "\\\"'\t\n\r\0".charAt(named);
        }
        if (!source.substring(end, Math.min(end + 3, source.length())).matches("x\\p{XDigit}{2}")) {
            throw new FilterException(end - 1, "a backslash must start \\\\, \\\", \\t, \\n, \\r, \\0 or \\xNN");
        }
        end += 3;
        return HexFormat.fromHexDigits(source, end - 2, end);
    }
}
