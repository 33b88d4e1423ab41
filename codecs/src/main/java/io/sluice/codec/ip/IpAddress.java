package io.sluice.codec.ip;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** An IPv6 address, or an IPv4 address held as {@code ::ffff:a.b.c.d}, which is also its RoCE GID. */
public record IpAddress(long high, long low) implements Comparable<IpAddress> {
    private static final long IPV4_MAPPED = 0xFFFF_0000_0000L;
    private static final int GROUPS = 8;

    // The JDK alone would also take "10.1", "010.0.0.1", brackets and zones.
    private static final String DOTTED = "((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})";
    private static final Pattern LITERAL =
            Pattern.compile(DOTTED + "|(\\p{XDigit}{0,4}:){2,8}(\\p{XDigit}{0,4}|" + DOTTED + ")");

    public static IpAddress ofIpv4(int address) {
        return new IpAddress(0, lowOfIpv4(address));
    }

    /** The low half of an IPv4 address, for code that may not allocate. Its high half is 0. */
    public static long lowOfIpv4(int address) {
        return IPV4_MAPPED | Integer.toUnsignedLong(address);
    }

    public static IpAddress of(InetAddress address) {
        ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
        return address instanceof Inet4Address
                ? ofIpv4(bytes.getInt())
                : new IpAddress(bytes.getLong(), bytes.getLong());
    }

    /**
     * Reads a literal address. Names are never looked up.
     *
     * @throws IllegalArgumentException for anything else
     */
    public static IpAddress parse(String text) {
        String problem = "'" + text + "' is not an IP address such as 10.0.0.1 or fd00::1";
        if (!LITERAL.matcher(text).matches()) {
            throw new IllegalArgumentException(problem);
        }
        try {
            return of(InetAddress.ofLiteral(text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }

    public boolean isIpv4() {
        return isIpv4(high, low);
    }

    /** The same for an address that is held as its two halves. */
    public static boolean isIpv4(long high, long low) {
        return high == 0 && (low & ~0xFFFF_FFFFL) == IPV4_MAPPED;
    }

    /** The 32 bits of an IPv4 address. */
    public int ipv4() {
        return (int) low;
    }

    public boolean isMulticast() {
        return isIpv4() ? ipv4() >>> 28 == 0xE : high >>> 56 == 0xFF;
    }

    @Override
    public int compareTo(IpAddress other) {
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    /** Dotted decimal for IPv4, and the form of RFC 5952 for IPv6. */
    @Override
    public String toString() {
        if (isIpv4()) {
            return (ipv4() >>> 24) + "." + ((ipv4() >>> 16) & 0xFF) + "." + ((ipv4() >>> 8) & 0xFF) + "."
                    + (ipv4() & 0xFF);
        }
        int longestEnd = 0;
        int longest = 0;
        int run = 0;
        for (int i = 0; i < GROUPS; i++) {
            run = group(i) == 0 ? run + 1 : 0;
            if (run > longest) {
                longest = run;
                longestEnd = i + 1;
            }
        }
        return longest < 2 ? groups(0, GROUPS) : groups(0, longestEnd - longest) + "::" + groups(longestEnd, GROUPS);
    }

    private String groups(int from, int to) {
        StringBuilder text = new StringBuilder();
        for (int i = from; i < to; i++) {
            text.append(i == from ? "" : ":").append(Integer.toHexString(group(i)));
        }
        return text.toString();
    }

    private int group(int index) {
        return (int) ((index < 4 ? high : low) >>> (48 - 16 * (index % 4))) & 0xFFFF;
    }
}
