package io.sluice.codec.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.sluice.codec.Frames;
import io.sluice.codec.field.Dissection;
import java.lang.management.ManagementFactory;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What tshark cannot be asked: errors, limits, garbage, and the syntax that only other versions of it have. */
final class FilterTest {
    private final Dissection frame = new Dissection();
    private final UnsafeBuffer bytes = new UnsafeBuffer(Frames.write(Frames.ipv6(), 300));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ip.src == | column 10: expected a value, but the filter ends
            udp and (ip | column 12: expected ')', but the filter ends
            udp.port = 5 | column 10: expected a comparison, 'and', 'or' or the end, but found '='
            udp or ipv4 | column 8: no field is named 'ipv4'
            ip.src == 10.1 | column 11: '10.1' is not an IP address such as 10.0.0.1 or fd00::1
            ip.src == ::1 | column 11: ip.src takes an IPv4 address, not '::1'
            ip.src in {1.2.3.4/33} | column 12: the prefix length in '1.2.3.4/33' must be 0 to 32
            ip.ttl == -1 | column 11: ip.ttl takes a number, not '-1'
            ip.ttl == ip.src | column 11: ip.ttl cannot be compared with ip.src
            frame matches "a" | column 7: 'matches' is not supported; 'contains' is
            len(udp) > 4 | column 1: functions such as len() are not supported
            frame contains "a | column 16: this string has no closing quote
            frame[3-1] == 0 | column 7: this slice is empty
            """)
    void errorsPointAtTheirColumn(String filter, String message) {
        assertThatThrownBy(() -> Filter.compile(filter))
                .isInstanceOf(FilterException.class)
                .hasMessage(message);
    }

    @Test
    void limitsAreExact() {
        assertThat(matches("(".repeat(64) + "udp" + ")".repeat(64))).isTrue();
        assertThatThrownBy(() -> Filter.compile("!".repeat(65) + "udp"))
                .hasMessage("column 65: a filter may nest at most 64 deep");
        String longest = "tcp or ".repeat(2340) + "udp ";
        assertThat(matches(longest)).isTrue();
        assertThatThrownBy(() -> Filter.compile(longest + " ")).hasMessageEndingWith("at most 16384 characters");
    }

    @Test
    void namesOfValuesAndOtherVersionsSyntax() {
        assertThat(matches("infiniband.bth.opcode == \"rc write only\" and infiniband.invariant.crc.status == Good"))
                .isTrue();
        assertThat(matches("udp.dstport in {1 4791}\r\n")).isTrue();
        assertThat(matches("udp xor ipv6")).isFalse();
        assertThat(matches("frame.time >= \"2023-11-14 22:13:20\" and frame.time < \"2023-11-14T22:13:20.000000001Z\""))
                .isTrue();
        assertThat(matches(" ")).isTrue();
    }

    @Test
    void dissectingAndMatchingAllocateNothing() {
        Filter filter = Filter.compile(
                "ipv6.addr in {fd00::/8, 2001:db8::/32} and udp.port & 1 and infiniband.bth.psn < udp.length"
                        + " and infiniband.invariant.crc.status == 1 and eth.src[0] == 02 and not frame contains \"nothing\"");
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            int matched = 0;
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 500; i++) {
                frame.dissect(bytes, 0, bytes.capacity(), bytes.capacity());
                matched += filter.matches(frame) ? 1 : 0;
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            assertThat(matched).isEqualTo(500);
        }
        assertThat(least).isZero();
    }

    private boolean matches(String filter) {
        frame.stamp(1, 1_700_000_000_000_000_000L);
        frame.dissect(bytes, 0, bytes.capacity(), bytes.capacity());
        return Filter.compile(filter).matches(frame);
    }
}
