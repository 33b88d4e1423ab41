package io.sluice.tools.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Linux's own RoCE stack, at both ends of the switch. */
class SoftRoceTest {
    /** Each guest's script: all three tools on each path, from a to b. */
    private static final String TOOLS = """
            set -e
            gid() { for f in /sys/class/infiniband/rxe0/ports/1/gids/?; do if grep -qs $1 $f; then basename $f; fi; done; }
            ip link add link eth0 name vlan up type vlan id $VLAN_ID
            ip addr add $VLAN_IP/26 dev vlan
            [ -z "$VLAN_VIA" ] || ip route add 198.18.0.128/25 via $VLAN_VIA
            until [ -n "$(gid ffff:c612:00[89a-f])" ]; do sleep 0.1; done
            run() { if [ $ROLE = server ]; then serve "$@"; else await $B4; "$@" $to; fi; }
            all() { # the address for CM, the GID index, and the address for the tools' TCP
                if [ $ROLE = server ]; then serve rping -s -a $1 -C 10 -S 3000 -V; else await $B4; rping -c -a $1 -C 10 -S 3000 -V; fi
                to=$3
                run ibv_rc_pingpong -g $2 -n 20 -c
                run ib_write_bw -F -x $2 -s 16384 -n 20
                echo "passed $1"
            }
            all $B4 $GID $B4
            all $B6 $GID6 $B4
            all $BV $(gid ffff:c612:00[89a-f]) $BV
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void needsRoot() {
        Needs.root();
    }

    @Test
    void switchedOnIpv4Ipv6AndAVlan() throws IOException {
        var server = "B4=198.18.0.3 B6=2001:db8::3 BV=198.18.0.131 VLAN_ID=100 ";
        try (var testbed = new Testbed(folder, "ports: [tapa, tapb]")) {
            var b = testbed.guest(
                    "b", "--ip 198.18.0.3/26 --ip6 2001:db8::3", server + "ROLE=server VLAN_IP=198.18.0.131\n" + TOOLS);
            var a = testbed.guest(
                    "a", "--ip 198.18.0.2/26 --ip6 2001:db8::2", server + "ROLE=client VLAN_IP=198.18.0.130\n" + TOOLS);

            assertThat(List.of(a.output(), b.output()))
                    .allSatisfy(output -> assertThat(output)
                            .contains("passed 198.18.0.3", "passed 2001:db8::3", "passed 198.18.0.131")
                            .doesNotContain("invalid data", "mismatch"));
            JsonNode stat = testbed.stat();
            assertThat(count(stat, "tapa", "rx_roce_packets")).isGreaterThan(3 * 20 * 16);
            assertThat(count(stat, "tapa", "rx_icrc_encapsulated") + count(stat, "tapa", "rx_routed"))
                    .isZero();
        }
    }

    @Test
    void routedOnIpv4Ipv6AndVlans() throws IOException {
        var config = """
                threads: dedicated
                ports: [tapa, tapb]
                router:
                  interfaces:
                    - {port: tapa, addresses: [198.18.0.1/26, "2001:db8::a:1/112"]}
                    - {port: tapb, addresses: [198.18.0.65/26, "2001:db8::b:1/112"]}
                    - {port: tapa, vlan: 10, addresses: [198.18.0.129/26]}
                    - {port: tapb, vlan: 20, addresses: [198.18.0.193/26]}
                """;
        var server = "B4=198.18.0.66 B6=2001:db8::b:2 BV=198.18.0.194 ";
        try (var testbed = new Testbed(folder, config)) {
            var b = testbed.guest(
                    "b",
                    "--ip 198.18.0.66/26 --gateway 198.18.0.65 --ip6 2001:db8::b:2/112 --gateway6 2001:db8::b:1",
                    server + "ROLE=server VLAN_ID=20 VLAN_IP=198.18.0.194 VLAN_VIA=198.18.0.193\n" + TOOLS);
            var a = testbed.guest(
                    "a",
                    "--ip 198.18.0.2/26 --gateway 198.18.0.1 --ip6 2001:db8::a:2/112 --gateway6 2001:db8::a:1",
                    server + "ROLE=client VLAN_ID=10 VLAN_IP=198.18.0.130 VLAN_VIA=198.18.0.129\n"
                            + "for router in 198.18.0.1 198.18.0.65 2001:db8::a:1; do ping -c1 -W20 $router || exit 1; done\n"
                            + TOOLS);

            assertThat(List.of(a.output(), b.output()))
                    .allSatisfy(output -> assertThat(output)
                            .contains("passed 198.18.0.66", "passed 2001:db8::b:2", "passed 198.18.0.194")
                            .doesNotContain("invalid data", "mismatch"));
            JsonNode stat = testbed.stat();
            assertThat(count(stat, "tapa", "rx_routed")).isGreaterThan(count(stat, "tapa", "rx_roce_packets"));
        }
    }

    @Test
    void withTheShimASlowPortLosesNothingAndDcqcnCutsTheRateAndItsJournalReplays() throws IOException {
        Path journal = folder.resolve("journal");
        try (var testbed =
                new Testbed(folder, Incast.config(true), "--record", journal.toString(), "--record-headers")) {
            var b = Incast.server(testbed, Incast.perftest(20, 22));
            var a = Incast.client(testbed, Incast.perftest(20, 22));

            assertThat(List.of(
                            a.counter("rcvd_seq_err"),
                            a.counter("completer_retry_err"),
                            b.counter("out_of_seq_request"),
                            b.counter("duplicate_request")))
                    .containsOnly(0L);
            JsonNode stat = testbed.stat();
            assertThat(count(stat, "tapa", "tx_prio3_pause")).isPositive();
            assertThat(count(stat, "tapb", "tx_prio3_ecn_marked")).isPositive();
            assertThat(count(stat, "tapb", "np_cnp_sent"))
                    .isPositive()
                    .isEqualTo(count(stat, "tapa", "rp_cnp_handled"));
            assertThat(count(stat, "tapa", "rp_rate_cuts")).isPositive();
            assertThat(count(stat, "tapb", "tx_prio3_packets")).isEqualTo(8 * 20 * 16);
            assertThat(stat.findValue("qps")).hasSize(8).allSatisfy(qp -> {
                assertThat(qp.get("destination_qp").asInt()
                                - qp.get("source_qp").asInt())
                        .isEqualTo(3);
                assertThat(qp.get("rate_bps").asLong()).isLessThan(200_000_000);
            });

            testbed.stop();
            JsonNode info = trace("info", journal);
            assertThat(info.required("complete").asBoolean()).isTrue();
            assertThat(info.at("/ports/1/counts/mark").asLong()).isEqualTo(count(stat, "tapb", "tx_prio3_ecn_marked"));
            assertThat(trace("replay", journal).required("confirmed").asLong())
                    .isEqualTo(info.required("decisions").asLong())
                    .isGreaterThan(8 * 20 * 16);
        }
    }

    @Test
    void withoutTheShimTheSamePortDrops() throws IOException {
        try (var testbed = new Testbed(folder, Incast.config(false))) {
            var b = Incast.server(testbed, Incast.perftest(20, 18));
            var a = Incast.client(testbed, Incast.perftest(20, 18));

            assertThat(a.counter("completer_retry_err")).isPositive();
            assertThat(b.counter("out_of_seq_request")).isPositive();
            JsonNode stat = testbed.stat();
            assertThat(count(stat, "tapa", "tx_prio3_pause")).isPositive();
            assertThat(count(stat, "tapa", "drop_headroom_full")).isPositive();
        }
    }

    private JsonNode trace(String command, Path journal) throws IOException {
        return new ObjectMapper()
                .readTree(SluiceProcess.run(folder, "trace", command, journal.toString(), "--json")
                        .orFail());
    }

    private static long count(JsonNode stat, String port, String counter) {
        for (JsonNode each : stat.required("ports")) {
            if (each.required("name").asText().equals(port)) {
                return each.required("counters").required(counter).asLong();
            }
        }
        throw new AssertionError("no port " + port + " in " + stat);
    }
}
