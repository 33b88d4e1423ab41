package io.sluice.codec.ip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.codec.ethernet.MacAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.255, 10.0.0.255",
        "::ffff:1.2.3.4, 1.2.3.4",
        "::, ::",
        "::1, ::1",
        "1::, 1::",
        "2001:0DB8:0:0:0:0:2:1, 2001:db8::2:1",
        "2001:db8:0:1:1:1:1:1, 2001:db8:0:1:1:1:1:1",
        "2001:0:0:1:0:0:0:1, 2001:0:0:1::1",
        "2001:db8:0:0:1:0:0:1, 2001:db8::1:0:0:1",
        "1:2:3:4:5:6:7::, 1:2:3:4:5:6:7:0"
    })
    void addressesPrintAsRfc5952Says(String text, String printed) {
        assertThat(IpAddress.parse(text)).hasToString(printed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost",
                "10.1",
                "1234",
                "010.0.0.1",
                "1.2.3.256",
                "1::2::3",
                "fe80::1%1",
                "[::1]",
                "1:2:3"
            })
    void anythingElseIsRefusedByName(String text) {
        assertThatThrownBy(() -> IpAddress.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("'" + text + "' is not an IP address");
    }

    @ParameterizedTest
    @CsvSource({
        "10.1.2.3/23, 10.1.2.0/23, 10.1.3.255, 10.1.4.0",
        "10.1.2.3/0, 0.0.0.0/0, 255.0.0.0, ::1",
        "10.1.2.3, 10.1.2.3/32, 10.1.2.3, 10.1.2.2",
        "fd00::5/0, ::/0, ffff::, 1.2.3.4",
        "fd00::5/64, fd00::/64, fd00::ffff:0:0:1, fd00:0:0:1::",
        "fd00::5/127, fd00::4/127, fd00::4, fd00::6",
        "fd12::5/9, fd00::/9, fd7f::, fd80::"
    })
    void prefixes(String text, String network, String inside, String outside) {
        IpPrefix prefix = IpPrefix.parse(text);
        assertThat(prefix.toString()).startsWith(text);
        assertThat(prefix.network()).hasToString(network);
        assertThat(prefix.contains(IpAddress.parse(inside))).isTrue();
        assertThat(prefix.contains(IpAddress.parse(outside))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.0/33", "::/129", "10.0.0.0/", "10.0.0.0/-1", "10.0.0.0/8/8"})
    void badPrefixLengths(String text) {
        assertThatThrownBy(() -> IpPrefix.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("prefix");
    }

    @Test
    void macAddresses() {
        assertThat(MacAddress.format(MacAddress.parse("FE-dc-00-01-02-0A"))).isEqualTo("fe:dc:00:01:02:0a");
        assertThat(MacAddress.isMulticast(MacAddress.parse("01:00:5e:00:00:01")))
                .isTrue();
        assertThat(MacAddress.isMulticast(MacAddress.parse("fe:ff:ff:ff:ff:ff")))
                .isFalse();
        assertThatThrownBy(() -> MacAddress.parse("02:00:00:00:01")).hasMessageContaining("not a MAC address");
    }
}
