package io.sluice.tools.nic.perftest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.testkit.Command;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two {@code sluice nic} processes, joined by UDP on loopback. */
class LoopbackTest {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    @TempDir
    Path folder;

    private int clientPort;
    private int serverPort;

    @BeforeEach
    void findPorts() throws IOException {
        try (var one = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                var other = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            clientPort = one.getLocalPort();
            serverPort = other.getLocalPort();
        }
    }

    private Command server(String line) {
        var server = start(line + " --ip fd00::2/64 --port udp:" + serverPort + "@" + clientPort);
        server.awaitOutput("ready");
        return server;
    }

    private Command client(String line) {
        return start(line + " --ip fd00::1/64 fd00::2 --port udp:" + clientPort + "@" + serverPort);
    }

    private Command start(String line) {
        return SluiceProcess.start(folder, ("nic " + line + " -u 18").split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"roce", "uet"})
    void checkedWritesAreReportedAsTextAndJson(String transport) throws IOException {
        var line = "write-bw -n 300 --check --transport " + transport;
        try (var server = server(line);
                var client = client(line + " --out_json")) {
            String row = client.await(LIMIT)
                    .orFail()
                    .lines()
                    .filter(text -> text.startsWith(" 65536 "))
                    .findFirst()
                    .orElseThrow();
            assertThat(server.await(LIMIT).orFail()).contains(row, "19660800 bytes checked here");

            var json = new ObjectMapper()
                    .readTree(folder.resolve("perftest_out.json").toFile());
            assertThat(json.at("/test_info/test").asText()).isEqualTo("RDMA_Write_BW_Test");
            assertThat(json.at("/results/n_iterations").asLong()).isEqualTo(300);
            assertThat(json.at("/results/BW_average").asDouble())
                    .isPositive()
                    .isEqualTo(Double.parseDouble(row.strip().split("\\s+", -1)[3]));
            assertThat(json.at("/data_check/peer_bytes").asLong()).isEqualTo(300 * 65536);
        }
    }

    @Test
    void aStoppedClientEndsItsServer() {
        try (var server = server("send-lat -D 100");
                var client = client("send-lat -D 100")) {
            client.awaitOutput("#bytes");
            assertThat(client.terminate().status()).isOne();
            var result = server.await(LIMIT);
            assertThat(result.status()).isOne();
            assertThat(result.err()).contains("sluice: fd00::1 reset the connection before the test was over");
        }
    }
}
