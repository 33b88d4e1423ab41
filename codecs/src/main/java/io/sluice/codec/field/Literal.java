package io.sluice.codec.field;

import io.sluice.codec.ethernet.MacAddress;
import io.sluice.codec.ip.IpAddress;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A number, address or time as users write it for a field. Only an IPv6 address has a high half.
 *
 * @param freeBits the low bits that a subnet leaves open, which are zero here
 */
public record Literal(long high, long low, int freeBits) {
    private static final Pattern BYTES = Pattern.compile("\\p{XDigit}{2}(?:[:.-]?\\p{XDigit}{2})*+");

    /**
     * Reads a value for a field that is no sequence. Numbers may be decimal, or start with 0x, 0b or (octal) 0.
     *
     * @throws IllegalArgumentException if it is none, or does not fit
     */
    public static Literal parse(Field field, String text) {
        return switch (field.format()) {
            case MAC -> {
                byte[] mac = BYTES.matcher(text).matches() ? bytes(text) : new byte[0];
                long value = mac.length == MacAddress.LENGTH
                        ? MacAddress.get(new UnsafeBuffer(mac), 0)
                        : MacAddress.parse(text);
                yield new Literal(0, value, 0);
            }
            case IPV4, IPV6 -> address(field, text);
            case SECONDS, DATE -> new Literal(0, nanos(text), 0);
            default -> new Literal(0, integer(field, text), 0);
        };
    }

    /**
     * Reads pairs of hexadecimal digits, with or without colons, hyphens or dots between them, or {@code 0x} before.
     *
     * @throws IllegalArgumentException for anything else
     */
    public static byte[] bytes(String text) {
        String digits = text.regionMatches(true, 0, "0x", 0, 2) ? text.substring(2) : text;
        digits = digits.length() == 1 ? "0" + digits : digits;
        if (!BYTES.matcher(digits).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not bytes such as 01:ab:ff");
        }
        return HexFormat.of().parseHex(digits.replaceAll("[:.-]", ""));
    }

    /** The bits of the high half that a subnet leaves open. */
    public long hostHigh() {
        return ones(freeBits - Long.SIZE);
    }

    public long hostLow() {
        return ones(freeBits);
    }

    private static long ones(int count) {
        return count <= 0 ? 0 : -1L >>> Math.max(0, Long.SIZE - count);
    }

    private static Literal address(Field field, String text) {
        boolean ipv6 = field.format() == Format.IPV6;
        int slash = text.indexOf('/');
        String host = slash < 0 ? text : text.substring(0, slash);
        String length = slash < 0 ? Integer.toString(field.bits()) : text.substring(slash + 1);
        IpAddress address = IpAddress.parse(host);
        if (host.contains(":") != ipv6) {
            throw new IllegalArgumentException(
                    field + " takes an " + (ipv6 ? "IPv6" : "IPv4") + " address, not '" + text + "'");
        }
        if (!length.matches("\\d{1,3}") || Integer.parseInt(length) > field.bits()) {
            throw new IllegalArgumentException("the prefix length in '" + text + "' must be 0 to " + field.bits());
        }
        int free = field.bits() - Integer.parseInt(length);
        long low = ipv6 ? address.low() : Integer.toUnsignedLong(address.ipv4());
        return new Literal(address.high() & ~ones(free - Long.SIZE), low & ~ones(free), free);
    }

    private static long nanos(String text) {
        try {
            if (text.matches("-?(\\d{1,10}(\\.\\d{0,9})?|\\.\\d{1,9})")) {
                return new BigDecimal(text).movePointRight(9).longValueExact();
            }
            LocalDateTime time =
                    LocalDateTime.parse(text.replaceFirst("(Z| UTC)$", "").replace(' ', 'T'));
            return Duration.between(Instant.EPOCH, time.toInstant(ZoneOffset.UTC))
                    .toNanos();
        } catch (ArithmeticException | DateTimeException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time such as 1.5 or \"2024-05-31 12:00:00\"", e);
        }
    }

    private static long integer(Field field, String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (field.format() == Format.FLAG && (word.equals("true") || word.equals("false"))) {
            return word.equals("true") ? 1 : 0;
        }
        if (!word.matches("0x\\p{XDigit}+|0b[01]+|0[0-7]*|[1-9]\\d*")) {
            return labelled(field, text);
        }
        int radix = word.startsWith("0x") ? 16 : word.startsWith("0b") ? 2 : word.startsWith("0") ? 8 : 10;
        BigInteger value = new BigInteger(radix == 16 || radix == 2 ? word.substring(2) : word, radix);
        if (value.bitLength() > field.bits()) {
            throw new IllegalArgumentException(
                    field + " takes 0 to " + Long.toUnsignedString(ones(field.bits())) + ", not " + text);
        }
        return value.longValue();
    }

    private static long labelled(Field field, String text) {
        String label = field.labels() == Labels.VERDICT && text.equalsIgnoreCase("Unverified") ? "Not checked" : text;
        for (int value = 0; value < Labels.COUNT && !label.isEmpty(); value++) {
            if (field.label(value).equalsIgnoreCase(label)) {
                return value;
            }
        }
        String example = field.labels() == Labels.NONE ? "" : " or a name such as \"" + field.label(1) + "\"";
        throw new IllegalArgumentException(field + " takes a number" + example + ", not '" + text + "'");
    }
}
