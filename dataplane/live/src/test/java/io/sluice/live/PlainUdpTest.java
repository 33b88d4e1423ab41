package io.sluice.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.config.MirrorConfig;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.config.PortSpec;
import io.sluice.live.config.Threading;
import io.sluice.live.stat.CounterSnapshot;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The plain RoCE and UET ports, and what VXLAN refuses, against the JDK's sockets. */
@ParameterizedClass
@EnumSource(Threading.class)
class PlainUdpTest {
    /** A SEND Only of four bytes, whose ICRC is wrong for any headers that we could make up. */
    private static final byte[] PACKET = HexFormat.of().parseHex("0400ffff0000001180000005cafef00d01020304");

    private final Threading threading;

    PlainUdpTest(Threading threading) {
        this.threading = threading;
    }

    @ParameterizedTest
    @CsvSource({
        "roce, 127.0.0.1, infiniband.bth.psn==5",
        "roce, [::1], infiniband.bth.psn==5",
        "uet, 127.0.0.1, udp.dstport==4793"
    })
    void twoPortsRelayDatagrams(String kind, String host, String filter, @TempDir Path folder) throws IOException {
        Needs.programs("tshark");
        Path capture = folder.resolve("relay.pcapng");
        try (DatagramSocket client = socket(host);
                DatagramSocket server = socket(host)) {
            SwitchConfig config = SwitchConfig.of(List.of(PortConfig.named("near"), PortConfig.named("far")))
                    .withMirrors(List.of(new MirrorConfig(List.of("near"), MirrorConfig.Direction.RX, null)));
            String near = kind + ":" + host + ":0";
            List<PortSpec> specs =
                    List.of(PortSpec.parse(near), PortSpec.parse(near + "@" + host + ":" + server.getLocalPort()));
            LiveConfig live =
                    LiveConfig.forSwitch(config, specs).withThreading(threading).withCaptures(Map.of(0, capture));
            LiveSwitch relay = LiveSwitch.start(config, live);
            try (relay) {
                send(client, new byte[0], relay.node().localAddress(0));
                send(client, new byte[40_000], relay.node().localAddress(0));
                for (int i = 0; i < 3; i++) {
                    send(client, PACKET, relay.node().localAddress(0));
                    assertThat(receive(server)).isEqualTo(PACKET);
                    send(server, PACKET, relay.node().localAddress(1));
                    assertThat(receive(client)).isEqualTo(PACKET);
                }
            }

            assertThat(relay.node().framesInUse()).isZero();
            assertThat(relay.verdicts()).noneMatch(LiveSwitch.Verdict::lossless);
            CounterSnapshot counters = relay.counters();
            assertThat(counters.total("rx_icrc_not_checked")).isEqualTo(kind.equals("roce") ? 6 : 0);
            assertThat(counters.total("rx_icrc_encapsulated")).isZero();
            assertThat(counters.total("port_rx_drop_too_long")).isEqualTo(1);
            assertThat(counters.total("port_tx_drop_not_carried")).isEqualTo(1);
            String sound =
                    filter + " && udp.length==28 && udp.checksum.status==1 && udp.srcport==" + client.getLocalPort();
            assertThat(Command.run("tshark", "-r", capture.toString(), "-o", "udp.check_checksum:TRUE", "-Y", sound)
                            .orFail())
                    .hasLineCount(3);
        }
    }

    @Test
    void aFramesAddressesDoNotChooseWhereItGoes() throws Exception {
        try (DatagramSocket peer = socket("127.0.0.2");
                DatagramSocket stranger = socket("127.0.0.3");
                LiveNode<Probe> node = LiveNode.start(
                        Probe.config(threading, "roce:0@127.0.0.2:" + peer.getLocalPort()), Probe::new)) {
            Probe probe = Probe.of(node);
            send(stranger, PACKET, node.localAddress(0));
            send(peer, PACKET, node.localAddress(0));
            assertThat(probe.next()).isEqualTo(true);

            // It is addressed to the port itself.
            Probe.send(node, probe.next());

            assertThat(receive(peer)).isEqualTo(PACKET);
            assertThat(Probe.counter(node, "port_rx_drop_foreign")).isEqualTo(1);
            assertThat(Probe.counter(node, "port_rx_packets")).isEqualTo(1);
        }
    }

    @Test
    void vxlanTakesOnlyItsPeerAndVni() throws Exception {
        try (DatagramSocket peer = socket("127.0.0.2");
                DatagramSocket stranger = socket("127.0.0.3");
                LiveNode<Probe> node = LiveNode.start(
                        Probe.config(threading, "vxlan:42:0@127.0.0.2:" + peer.getLocalPort()), Probe::new)) {
            send(stranger, HexFormat.of().parseHex("0800000000002a0001"), node.localAddress(0));
            for (String hex : List.of("", "08", "0000000000002a0002", "0800000000002b0003", "0800000000002a0004")) {
                send(peer, HexFormat.of().parseHex(hex), node.localAddress(0));
            }

            assertThat(Probe.of(node).next()).isEqualTo(true);
            assertThat(Probe.of(node).next()).isEqualTo(new byte[] {4});
            assertThat(Probe.counter(node, "port_rx_drop_foreign")).isEqualTo(2);
            assertThat(Probe.counter(node, "port_rx_drop_malformed")).isEqualTo(3);
        }
    }

    private static DatagramSocket socket(String host) throws IOException {
        DatagramSocket socket = new DatagramSocket(0, InetAddress.ofLiteral(host));
        socket.setSoTimeout((int) Eventually.LIMIT.toMillis());
        return socket;
    }

    private static void send(DatagramSocket socket, byte[] bytes, InetSocketAddress to) throws IOException {
        socket.send(new DatagramPacket(bytes, bytes.length, to));
    }

    private static byte[] receive(DatagramSocket socket) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[100], 100);
        socket.receive(packet);
        return Arrays.copyOf(packet.getData(), packet.getLength());
    }
}
