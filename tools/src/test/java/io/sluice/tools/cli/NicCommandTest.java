package io.sluice.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.config.NicFile;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Place;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code sluice nic} as users run it, with rping standing for all its programs. */
class NicCommandTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-s --ip 10.0.0.1/24 | the NIC has no port",
                "-s --port udp:0 | the NIC has no address",
                "-s --port udp:0 --ip 10.0.0.1 | add the subnet's length, as in 10.0.0.1/24",
                "-s --port udp:0 --ip 224.0.0.1/24 | cannot be a host's address",
                "-s --port udp:0 --ip 10.0.0.1/24 --ip 10.0.0.1/25 | is given twice",
                "-s --port udp:0 --ip 10.0.0.1/24 --gateway 10.0.1.1 | in none of the NIC's subnets",
                "-s --port udp:0,shim --ip 10.0.0.1/24 | are for a switch's ports",
                "-s --port eth9,flow_control=credits --ip 10.0.0.1/24 | cannot carry credits",
                "-s --port udp:0 --ip 10.0.0.1/24 --set recieve_rate=1Gbps | did you mean receive_rate",
                "-s --port udp:0 --ip 10.0.0.1/24 -a 10.0.0.9 | none of the NIC's addresses",
                "-s --port uet:0 --ip 10.0.0.1/24 --transport uet | a plain uet: port carries neither TCP nor RDMA CM",
                "-s --port roce:0 --ip 10.0.0.1/24 --transport uet | carries only RoCEv2",
                "-s --port roce:0 --ip 10.0.0.1/24 --set roce.version=1 | carries only RoCEv2",
                "-s --port roce:0,vlan=7 --ip 10.0.0.1/24 | carries no VLAN tags",
                "-s --port roce:0 --ip fd00::1/64 | one address, of IPv4",
                "-c --port udp:0 --ip 10.0.0.1/24 -a fd00::2 | has no IPv6 address",
                "-c --port udp:0,mtu=1500 --ip 10.0.0.1/24 -a 10.0.0.2 --mtu 2048 | does not fit the port's mtu of 1500",
                "-c --port tap:unmade0 --ip 10.0.0.1/24 -a 10.0.0.2 --mtu 2048 | the port's mtu of 1500",
                "-c --port unmade0,mtu=2000 --ip 10.0.0.1/24 -a 10.0.0.2 --mtu 2048 | the port's mtu of 2000",
                "-c --port roce:0 --ip 10.0.0.1/24 -a 10.0.0.2 | must say where the server's socket is",
                "-s -c --port udp:0 --ip 10.0.0.1/24 | give either -c",
                "-c --port udp:0 --ip 10.0.0.1/24 -a 10.0.1.2 | no --gateway leads there",
                "-c --port udp:0 --ip 10.0.0.1/24 -a 10.0.0.1 | the NIC's own address",
                "-c --port udp:0 --ip 10.0.0.1/24 -a server | looks up no names",
                "-c --port udp:0 --ip 10.0.0.1/24 -a 10.0.0.2 -S 65536 | -S is from 23 to 65535"
            })
    void refusesWrongOptions(String options, String message) {
        StringWriter err = new StringWriter();
        int status = Sluice.run(
                new PrintWriter(new StringWriter()), new PrintWriter(err), ("nic rping " + options).split(" ", -1));
        assertThat(err.toString().replace("'receive_rate'", "receive_rate")).contains(message);
        assertThat(status).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"udp:, ',flow_control=credits,vlan=7'", "vxlan:5:, ''", "roce:, ''"})
    void pingsOverALivePort(String kind, String keys) throws IOException {
        int one = freePort();
        int other = freePort();
        Files.writeString(
                folder.resolve("nic.yaml"),
                "\uFEFFip: 10.0.0.1/24\r\n\r\nport: " + kind + one + "@" + other + keys + "\r\n");
        try (Command server = SluiceProcess.start(folder, "nic", "rping", "--config", "nic.yaml", "-s")) {
            server.awaitOutput("ready");
            Command.Result client = SluiceProcess.run(
                    folder,
                    "nic",
                    "rping",
                    "--port",
                    kind + other + "@" + one + keys,
                    "--ip",
                    "10.0.0.2/24",
                    "-c",
                    "-a",
                    "10.0.0.1",
                    "-C",
                    "3",
                    "-S",
                    "5000",
                    "-V",
                    "--counters",
                    "--capture",
                    "ping.pcapng");
            assertThat(client.err())
                    .contains("3 pings of 5000 bytes, all validated")
                    .containsPattern("rx_read_requests +3\n");
            assertThat(client.status()).isZero();
            assertThat(server.await(Duration.ofMinutes(1)).status()).isZero();
        }
        Needs.programs("tshark");
        assertThat(Command.run("tshark", "-r", folder.resolve("ping.pcapng").toString())
                        .orFail())
                .contains(
                        "ConnectRequest",
                        "ConnectReply",
                        "ReadyToUse",
                        "RDMA Write First",
                        "DisconnectRequest",
                        "DisconnectReply");
    }

    @ParameterizedTest
    @CsvSource({"write-bw, needs -R", "pingpong, carries no TCP", "conform 10.0.0.2 --rping 7174, which conform tests"})
    void aPlainPortRefusesWhatNeedsWholeFrames(String command, String message) {
        StringWriter err = new StringWriter();
        String[] words = ("nic " + command + " --port roce:0 --ip 10.0.0.1/24").split(" ", -1);
        assertThat(Sluice.run(new PrintWriter(new StringWriter()), new PrintWriter(err), words))
                .isEqualTo(2);
        assertThat(err.toString()).contains(message);
    }

    /** The server has its socket's address, which is its client's too, and answers whoever calls. */
    @Test
    void dataArrivesWholeOverAPlainPort() throws IOException {
        int port = freePort();
        String test = "nic read-bw -R -n 20 -q 2 -u 18 --check ";
        try (Command server =
                SluiceProcess.start(folder, (test + "--ip 127.0.0.1/8 --port roce:" + port).split(" ", -1))) {
            server.awaitOutput("ready");
            Command.Result client = SluiceProcess.run(
                    folder, (test + "127.0.0.1 --ip 10.0.0.2/24 --port roce:0@" + port).split(" ", -1));
            assertThat(client.orFail()).contains("Data check passed: 2621440 bytes checked here");
            assertThat(server.await(Duration.ofMinutes(1)).status()).isZero();
        }
    }

    @Test
    void thePortsMtuIsItsInterfaces() throws IOException {
        int device = Integer.parseInt(
                Files.readString(Path.of("/sys/class/net/lo/mtu")).strip());
        List<Assignment> address = List.of(new Assignment("ip", "10.0.0.1/24", Place.of("test")));
        assertThat(NicFile.read(null, "lo", address).config().port().mtu()).isEqualTo(Math.min(device, 15_000));
    }

    @Test
    void theJavaExampleRuns() {
        List<String> words = new ArrayList<>(SluiceProcess.words());
        words.set(
                words.size() - 1,
                Needs.projectRoot().resolve("config/verbs/Hello.java").toString());
        assertThat(Command.run(words).orFail()).isEqualTo("SUCCESS: hello\n");
    }

    private static int freePort() throws SocketException {
        try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
