package io.sluice.tools.nic.conform;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Command;
import io.sluice.testkit.Namespace;
import io.sluice.tools.cli.SluiceProcess;
import io.sluice.tools.nic.conform.script.Rule;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ConformCommandTest {
    private static final String NIC = "198.18.0.2 --port udp:2@1 --ip 198.18.0.1/24 ";
    private static final String QP = "--qpn 5 --own-qpn 6 --allows write,atomic --rkey 1 ";

    private static Command.Result run(String line) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = new CommandLine(new ConformCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err, true))
                .execute(line.split(" +", -1));
        return new Command.Result(status, out.toString(), err.toString());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--rping 1 | give the endpoint's address",
                NIC + "--mtu 1024 | say what the endpoint runs",
                NIC + "--rping 1 --mtu 1500 | --mtu is 256",
                NIC + "--rping 70000 | from 1 to 65535",
                NIC + "--read-bw 5 --write-bw 5 | cannot share port 5",
                NIC + "--rping 1 --case lost-wirte | lost-write",
                NIC + "--rping 1 --case rnr --skip r* | leaves no case",
                NIC + "--rping 1 --patience 0 | --patience is from 1ms",
                NIC + "--rping 1 --quiet 5 | --quiet:",
                NIC + "--rping 1 --transport uet | RoCE only",
                NIC + "--rping 1 --rkey 5 | need --qpn",
                NIC + "--qpn 1 | --qpn takes a number from 2",
                NIC + "--qpn 5,0x5 | twice",
                NIC + "--qpn 5 --allows all | --allows takes",
                NIC + "--qpn 5 --allows send | needs --own-qpn",
                NIC + QP + "--address 0xffffffffffff0000 | needs --length",
                NIC + QP + "--address 0 --length 4095 | --length takes a number from 4096",
                NIC + QP + "--address 4 --length 4096 | multiple of 8",
                NIC + QP + "--address 0 --length 4096 --psn 0x1000000 | --psn takes"
            })
    void wrongFlagsAreRefusedBeforeAnythingIsSent(String line, String message) {
        var result = run(line);
        assertThat(result.err().lines().findFirst().orElseThrow()).contains(message);
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void listsSayWhatEachCaseNeedsAndEachRuleSays() {
        assertThat(run("--list --case BAD-right,requester-nak")
                        .out()
                        .lines()
                        .skip(1)
                        .map(line -> line.split("  +", -1)[1]))
                .containsExactly("ib_read_bw, or a QP that allows read, no write", "rping");
        assertThat(run("--rules").out())
                .contains(Stream.of(Rule.values()).map(Rule::sentence).toList());
    }

    /**
     * A live NIC that has no such QP answers ARP and nothing else. So the first case fails, the second runs after the reset,
     * and the third cannot, since the reset then fails.
     */
    @Test
    void describedQpsAreResetByTheShell(@TempDir Path folder) {
        try (var namespace = new Namespace()) {
            namespace.sh("ip link set lo up");
            Function<String, List<String>> sluice = line -> {
                var words = new ArrayList<>(namespace.enter("env", "-C", folder.toString(), "SLUICE_RUN_DIR=run"));
                words.addAll(SluiceProcess.words(line.split(" +", -1)));
                return words;
            };
            var conform = sluice.apply("nic conform 198.18.0.2 --port udp:7002@7001 --ip 198.18.0.1/24 " + QP
                    + "--address 0 --length 4096 --patience 100ms --junit out.xml"
                    + " --case write-empty,ce-marked,rnr --failures f --reset");
            conform.add("test -e once && exit 3; touch once");
            try (var device = Command.start(sluice.apply("nic rping -s -P --port udp:7001@7002 --ip 198.18.0.2/24"))) {
                device.awaitOutput("ready");
                var result = Command.run(conform);
                assertThat(result.out())
                        .as(result.err())
                        .contains("frame 3 of f/ce-marked.pcapng: RC WRITE Last (PSN 2) was not followed by an ACK")
                        .contains("QP 5: --reset ended with status 3")
                        .endsWith("3 cases: 0 passed, 2 failed, 0 not applicable, 1 could not run\n");
                assertThat(result.status()).isEqualTo(1);
                assertThat(folder.resolve("out.xml")).content().contains("errors=\"1\"");

                var healthy = Command.run(sluice.apply("nic conform 198.18.0.2 --port udp:7002@7001"
                        + " --ip 198.18.0.1/24 --rping 7174 --patience 10s --case requester-nak,requester-rnr,rnr"));
                assertThat(healthy.orFail()).endsWith("3 cases: 2 passed, 0 failed, 1 not applicable\n");
            }
        }
    }
}
