package io.sluice.tools.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.live.stat.RunDirectory;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.CaptureTools;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Two {@code sluice nic} processes move checked data through the two live routers of config/spray-*.yaml. -Dsluice.megabytes
 * says how much.
 */
@Timeout(1800)
class SprayedUetTest {
    private static final long MESSAGE_BYTES = 1 << 16;
    private static final long MESSAGES = Math.ceilDiv(Long.getLong("sluice.megabytes", 20) * 1_000_000, MESSAGE_BYTES);
    private static final Duration LIMIT = Duration.ofMinutes(25);
    private static final Pattern UDP_PORT = Pattern.compile("\\b71\\d\\d\\b");

    @TempDir
    Path folder;

    private final Map<String, String> freePorts = new HashMap<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void checkedDataArrivesDespiteSprayingTrimmingAndLoss(boolean encrypted) throws IOException {
        findFreePorts();
        String tss = encrypted ? " --set uet.tss=keys" : "";
        if (encrypted) {
            SluiceProcess.run(folder, "nic", "keys", "keys").orFail();
        }
        try (Command left = router("left");
                Command right = router("right")) {
            for (String port : List.of("upper", "lower")) {
                left.awaitOutput("port " + port + ": link up");
                right.awaitOutput("port " + port + ": link up");
            }
            try (Command server = nic("--port udp:7129@7120,rate=1Gbps --ip 10.0.2.2/24 --gateway 10.0.2.1" + tss)) {
                server.awaitOutput("ready");
                try (Command client = nic(
                        "--port udp:7119@7110,rate=1Gbps --ip 10.0.1.2/24 --gateway 10.0.1.1" + tss + " 10.0.2.2")) {
                    client.await(LIMIT).orFail();
                    server.await(LIMIT).orFail();
                    assertThat(server.output())
                            .contains("Data check passed: " + MESSAGES * MESSAGE_BYTES + " bytes checked here");
                    Files.writeString(folder.resolve("printed"), client.output() + server.output());
                }
            }
            assertSprayedTrimmedAndLost();
            left.terminate().orFail();
            right.terminate().orFail();
        }

        String other = encrypted ? "uet.pds.type != 1" : "uet.pds.type == 1";
        assertThat(CaptureTools.decode(folder.resolve("left"), "-Y", other, "-Tfields", "-eframe.number")
                        .orFail())
                .isEmpty();
        if (encrypted) {
            assertNoKeyIsRecorded();
        }
    }

    /** In what the NICs printed or wrote, or in the journals, which hold the configuration and the newest whole frames. */
    private void assertNoKeyIsRecorded() throws IOException {
        var keys = Pattern.compile("key\\d: (\\p{XDigit}{32,})")
                .matcher(Files.readString(folder.resolve("keys")))
                .results()
                .map(key -> key.group(1))
                .toList();
        assertThat(keys).isNotEmpty();
        try (var files = Files.walk(folder)) {
            boolean sawJournal = false;
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.endsWith("keys"))
                    .toList()) {
                String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
                sawJournal |= file.startsWith(folder.resolve("left")) && bytes.contains("probability");
                for (String key : keys) {
                    String raw = new String(HexFormat.of().parseHex(key), StandardCharsets.ISO_8859_1);
                    assertThat(bytes.contains(key) || bytes.contains(raw))
                            .as("a key in %s", file)
                            .isFalse();
                }
            }
            assertThat(sawJournal).isTrue();
        }
    }

    private Command router(String side) throws IOException {
        String yaml = Files.readString(Needs.projectRoot().resolve("config/spray-" + side + ".yaml"));
        Files.writeString(folder.resolve(side + ".yaml"), withFreePorts(yaml));
        return SluiceProcess.start(folder, "switch", side + ".yaml", "--record", side, "--record-limit", "32MiB");
    }

    private Command nic(String words) {
        String all =
                "nic write-bw --transport uet --check --counters -m 4096 -n " + MESSAGES + " " + withFreePorts(words);
        return SluiceProcess.start(folder, all.split(" ", -1));
    }

    private void assertSprayedTrimmedAndLost() {
        for (int path = 1; path <= 2; path++) {
            var out = counters("left", path);
            var in = counters("right", path);
            assertThat(out.get("tx_bytes")).isGreaterThan(MESSAGES * MESSAGE_BYTES * 4 / 10);
            assertThat((double) in.get("drop_fault_rule") / in.get("rx_packets"))
                    .isBetween(0.002, 0.02);
        }
        for (String counter : List.of("tx_trimmed", "drop_fault_rule")) {
            assertThat(counters("left", 1).get(counter) + counters("left", 2).get(counter))
                    .as(counter)
                    .isPositive();
        }
    }

    private Map<String, Long> counters(String side, int port) {
        return new RunDirectory(folder.resolve("run"))
                .counters(side)
                .ports()
                .get(port)
                .values();
    }

    private String withFreePorts(String text) {
        return UDP_PORT.matcher(text).replaceAll(port -> freePorts.get(port.group()));
    }

    private void findFreePorts() throws IOException {
        for (String port : List.of("7110", "7111", "7112", "7119", "7120", "7121", "7122", "7129")) {
            while (!freePorts.containsKey(port)) {
                try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
                    String free = Integer.toString(socket.getLocalPort());
                    if (!freePorts.containsValue(free)) {
                        freePorts.put(port, free);
                    }
                }
            }
        }
    }
}
