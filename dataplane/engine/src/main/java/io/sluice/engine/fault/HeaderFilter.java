package io.sluice.engine.fault;

import io.sluice.codec.filter.Filter;
import io.sluice.engine.frame.Headers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Filters that go by a frame's {@link Headers} alone, and so decide the same from a journal without payloads. */
public final class HeaderFilter {
    private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    /** What needs a payload, a tunnel's inside or a capture file. Such a test would fail in silence. */
    private static final Pattern UNSEEN = Pattern.compile("(?<![\\w.])(?:contains|(?:udp|tcp)\\.payload"
            + "|[\\w.]+\\.(?:crc|checksum|fcs)\\.status|infiniband\\.(?:in)?variant\\.crc|uet\\.crc"
            + "|(?:vxlan|gre|erspan|lldp)[\\w.]*|frame\\.(?!len\\b|protocols\\b)\\w+)(?![\\w.])");

    private HeaderFilter() {}

    /**
     * Compiles a display filter.
     *
     * @throws IllegalArgumentException if it is wrong, or tests what is not in the headers
     */
    public static Filter compile(String text) {
        Filter filter = Filter.compile(text);
        Matcher unseen = UNSEEN.matcher(STRING.matcher(text).replaceAll("\"\""));
        if (unseen.find()) {
            throw new IllegalArgumentException("'" + unseen.group() + "' needs more than a frame's outer headers and"
                    + " length, which are all that a fault rule sees");
        }
        return filter;
    }
}
