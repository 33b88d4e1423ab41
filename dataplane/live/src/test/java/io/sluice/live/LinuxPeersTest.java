package io.sluice.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.live.config.Threading;
import io.sluice.live.stat.CounterSnapshot;
import io.sluice.live.stat.RunDirectory;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One switch with a Linux host behind every kind of Ethernet port, with default offloads, in both threading modes. */
@ParameterizedClass
@EnumSource(Threading.class)
@SuppressWarnings("UnusedVariable") // JUnit injects the mode.
class LinuxPeersTest {
    /** The switch's ports, other than the one to the host that tests start from. */
    enum Peer {
        VETH(2),
        TAP(3),
        VXLAN(4),
        QEMU(5),
        /** Behind a UDP link and a second switch. */
        LINK(6);

        final int number;

        Peer(int number) {
            this.number = number;
        }

        String ipv4() {
            return "10.0.0." + number;
        }

        String ipv6() {
            return "fd00::" + number;
        }
    }

    @TempDir
    static Path folder;

    private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();
    private static final Map<Peer, HostNamespace> HOSTS = new EnumMap<>(Peer.class);
    private static HostNamespace home;
    private static HostNamespace first;
    private static HostNamespace plain;
    private static SwitchProcess sluice;

    LinuxPeersTest(Threading threading) {}

    @BeforeAll
    static void needs() {
        Needs.root();
        Needs.programs("nsenter", "python3", "ping", "sysctl", "qemu-system-x86_64");
    }

    @BeforeParameterizedClassInvocation
    static void build(Threading threading) {
        home = started(new HostNamespace());
        first = started(new HostNamespace());
        plain = started(new HostNamespace());
        Stream.of(Peer.values()).forEach(peer -> HOSTS.put(peer, started(new HostNamespace())));
        home.veth("first", first, "eth0");
        home.veth("plain", plain, "eth0");
        home.veth("veth", HOSTS.get(Peer.VETH), "eth0");
        home.veth("far", HOSTS.get(Peer.LINK), "eth0");
        home.veth("under", HOSTS.get(Peer.VXLAN), "under");
        home.sh("ip address add 192.0.2.1/24 dev under; ip link set under mtu 9500");
        HOSTS.get(Peer.VXLAN)
                .sh("ip address add 192.0.2.2/24 dev under; ip link set under mtu 9500 up;"
                        + " ip link add eth0 mtu 1500 type vxlan id 42 remote 192.0.2.1 dstport 4789");
        Path socket = folder.resolve("qemu.sock");
        sluice = started(new SwitchProcess(
                        home.enter(),
                        threading,
                        folder.resolve("run"),
                        "first=first plain=plain VETH=veth TAP=tap:eth0 VXLAN=vxlan:42:192.0.2.1@192.0.2.2 QEMU=qemu:"
                                + socket + " link=udp:7001@7002",
                        "link=udp:7002 LINK=far"))
                .ready();
        home.sh("ip link set eth0 netns " + HOSTS.get(Peer.TAP).pid());
        startQemu(socket);
        first.configure(1);
        plain.configure(7);
        HOSTS.forEach((peer, host) -> host.configure(peer.number));
        Eventually.until("all links up", () -> total("link_up") == 9);
        Stream.of(Peer.values()).forEach(peer -> first.ping(peer.ipv4()));
    }

    /** No guest: QEMU's hub joins its stream socket to a tap. */
    private static void startQemu(Path socket) {
        HostNamespace host = HOSTS.get(Peer.QEMU);
        host.sh("ip tuntap add eth0 mode tap");
        String line = "qemu-system-x86_64 -M none -nodefaults -display none"
                + " -netdev tap,id=t,ifname=eth0,script=no,downscript=no -netdev hubport,id=h1,hubid=0,netdev=t"
                + " -netdev stream,id=s,server=off,addr.type=unix,addr.path=" + socket
                + " -netdev hubport,id=h2,hubid=0,netdev=s";
        started(Command.start(host.enter(line.split(" ", -1))));
    }

    @AfterParameterizedClassInvocation
    static void everyFrameIsAccountedFor() throws Exception {
        try {
            sluice.stopAndCheck();
        } finally {
            while (!STARTED.isEmpty()) {
                STARTED.pop().close();
            }
        }
    }

    @Test
    void tcpBetweenDefaultVeths() {
        long segmented = sluice.counter("plain", "port_rx_segmented");

        Hosts.run("tcp", first, plain, "10.0.0.7", "fd00::7");

        sluice.awaitCounter("plain", "port_rx_segmented", segmented + 1);
        sluice.awaitCounter("plain", "port_rx_checksums_finished", 1);
        assertNoChecksumErrors(first, plain);
    }

    @Test
    void tcpInsideTheHostsOwnTunnel() {
        String script = "ip link add in type vxlan id 7 remote 10.0.0.%d dstport 4789; ip link set in up;"
                + " ip address add 10.1.0.%d/24 dev in; ip address add fd01::%2$d/64 dev in nodad";
        first.sh(script.formatted(7, 1));
        plain.sh(script.formatted(1, 7));

        Hosts.run("tcp", first, plain, "10.1.0.7", "fd01::7");

        assertNoChecksumErrors(first, plain);
    }

    @ParameterizedTest
    @EnumSource
    void tcp(Peer peer) {
        Hosts.run("tcp", first, HOSTS.get(peer), peer.ipv4(), peer.ipv6());

        assertNoChecksumErrors(first, HOSTS.get(peer));
        assertThat(total("port_rx_drop_too_long") + total("port_rx_drop_tunnel_loss"))
                .isZero();
    }

    @ParameterizedTest
    @EnumSource
    void udpSegmentation(Peer peer) {
        Hosts.run("udp_gso", first, HOSTS.get(peer), peer.ipv4(), peer.ipv6());
    }

    @ParameterizedTest
    @EnumSource
    void vlanTagsArriveAsTheyWere(Peer peer) {
        Hosts.run("tags", first, HOSTS.get(peer));
        Hosts.run("tags", HOSTS.get(peer), first);
    }

    @Test
    void jumboFramesOnceTheMtuIsRaised() {
        setMtus(9000);
        try {
            Stream.of(Peer.values()).forEach(peer -> first.ping("-M do -s 8972 " + peer.ipv4()));
        } finally {
            setMtus(1500);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPauseStormTripsTheWatchdogWhileOtherTrafficFlows(Peer peer) {
        try (Command _ = Command.start(Hosts.words("storm", first, HOSTS.get(peer), peer.ipv4()))) {
            Eventually.until("a storm", () -> counter(peer, "pause_storms") > 0);
            Hosts.run("tcp", first, plain, "10.0.0.7");
            Eventually.until("drops", () -> counter(peer, "drop_pause_storm") > 0);
        }
        Eventually.until("its end", () -> counter(peer, "pause_storms_restored") == counter(peer, "pause_storms"));
        first.ping("-Q 104 " + peer.ipv4());
    }

    @Test
    void garbageHarmsNothing() {
        Hosts.run("garbage", first);
        HOSTS.values().forEach(host -> Hosts.run("garbage", host));

        sluice.awaitCounter("first", "drop_truncated_packet", 1);
        Stream.of(Peer.values()).forEach(peer -> first.ping(peer.ipv4()));
    }

    private static void setMtus(int mtu) {
        home.sh("for device in first veth far; do ip link set $device mtu " + mtu + "; done");
        first.sh("ip link set eth0 mtu " + mtu);
        HOSTS.values().forEach(host -> host.sh("ip link set eth0 mtu " + mtu));
    }

    /** A bad segment would only be sent again, so Linux is asked whether it saw any. */
    private static void assertNoChecksumErrors(HostNamespace... hosts) {
        for (HostNamespace host : hosts) {
            assertThat(host.sh("nstat -asz TcpInCsumErrors").lines()).anyMatch(line -> line.matches("Tcp\\w+ +0 .*"));
        }
    }

    private static long counter(Peer peer, String counter) {
        return counters(peer == Peer.LINK ? "sluice-2" : "sluice")
                .port(peer.name())
                .get(counter);
    }

    private static long total(String counter) {
        return counters("sluice").total(counter) + counters("sluice-2").total(counter);
    }

    private static CounterSnapshot counters(String name) {
        return new RunDirectory(folder.resolve("run")).counters(name);
    }

    private static <T extends AutoCloseable> T started(T thing) {
        STARTED.push(thing);
        return thing;
    }
}
