package io.sluice.tools.rewrite;

import static io.sluice.tools.cli.CaptureTools.rewrite;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Guest;
import io.sluice.testkit.Namespace;
import io.sluice.testkit.Needs;
import io.sluice.tools.capture.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Linux's RoCE stack counts a packet only once its ICRC has passed, which checks IPv6's as scapy cannot. */
final class GuestAcceptsTest {
    private static final String MAC = "02:00:00:00:00:22";

    /** Twice: it signals by pinging, waits for the UDP datagram that follows the frames, and shows its counters. */
    private static final String SCRIPT = """
            for round in 1 2; do
                ping 198.18.0.10$round >/dev/null 2>&1 &
                until [ $(awk '/^Udp: [0-9]/ { print $3 }' /proc/net/snmp) -ge $round ]; do usleep 20000; done
                kill $!
                echo round $round $(counters | grep -o 'rcvd_pkts=[0-9]*')
            done
            """;

    @Test
    void rewrittenIpv6FramesAreAcceptedAndTheSameWithTheirOldIcrcsAreNot(@TempDir Path folder) throws IOException {
        Needs.root();
        Needs.programs("tcpreplay", "tcpdump");
        Path original = folder.resolve("original.pcap");
        Path rewritten = folder.resolve("rewritten.pcap");
        Path last = folder.resolve("last.pcap");
        // The client's CM messages: every host has QP 1.
        rewrite(
                        "-i",
                        Needs.shared("captures/softroce/ipv6-rping.pcap"),
                        "-o",
                        original,
                        "--only-matching",
                        "-Y",
                        "infiniband.mad and ipv6.dst == 2001:db8::2")
                .orFail();
        rewrite(
                        "-i",
                        original,
                        "-o",
                        rewritten,
                        "--pnat=[2001:db8::/120]:[2001:db8::2200/120]",
                        "--inner",
                        "--enet-dmac=" + MAC,
                        "--psn-offset=77",
                        "--tclass=106",
                        "--flowlabel=9",
                        "--ttl=-1")
                .orFail();
        Path datagram = Samples.save(folder.resolve("udp.pcap"), List.of(Samples.udp(9, "00")));
        rewrite("-i", datagram, "-o", last, "--pnat=10.0.0.0/24:198.18.0.0/24", "--enet-dmac=" + MAC, "--fixcsum")
                .orFail();
        List<byte[]> old = Samples.read(original);
        List<byte[]> frames = Samples.read(rewritten);
        for (int i = 0; i < frames.size(); i++) {
            int icrc = frames.get(i).length - 4;
            System.arraycopy(old.get(i), icrc, frames.get(i), icrc, 4);
        }
        Path stale = Samples.save(folder.resolve("stale.pcap"), frames);

        try (Namespace namespace = new Namespace()) {
            namespace.sh(
                    "sysctl -qw net.ipv6.conf.default.disable_ipv6=1; ip tuntap add vm0 mode tap; ip link set vm0 up");
            try (Guest guest = new Guest(
                    namespace.enter(), "--tap vm0 --mac " + MAC + " --ip 198.18.0.2 --ip6 2001:db8::2202", SCRIPT)) {
                int round = 0;
                for (Path file : List.of(stale, rewritten)) {
                    namespace.sh("tcpdump -n -c 1 -i vm0 arp host 198.18.0.10%d; tcpreplay -t -i vm0 %s %s"
                            .formatted(++round, file, last));
                }
                assertThat(frames).hasSize(3);
                assertThat(guest.output().lines().filter(line -> line.startsWith("round")))
                        .containsExactly("round 1 rcvd_pkts=0", "round 2 rcvd_pkts=3");
            }
        }
    }
}
