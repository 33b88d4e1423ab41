package io.sluice.tools.nic.conform;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Command;
import io.sluice.testkit.Guest;
import io.sluice.testkit.Namespace;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The result that docs/conform.md gives. */
class SoftRoceConformTest {
    private static final String SUMMARY = "47 cases: 42 passed, 3 failed, 2 not applicable";

    private static final String SERVERS = """
            loop() { while :; do "$@"; done >/dev/null 2>&1 & }
            loop rping -s -P -S 16384
            loop ib_write_bw -F -x $GID -p 18515
            loop ib_read_bw -F -x $GID -p 18516
            loop ib_send_bw -F -x $GID -p 18517 -e
            loop ib_atomic_bw -F -x $GID -p 18518
            sleep 600
            """;

    @Test
    void softRoceBreaksTheRulesThatTheManualSays(@TempDir Path folder) throws IOException {
        try (var namespace = new Namespace()) {
            namespace.sh(
                    "sysctl -qw net.ipv6.conf.default.disable_ipv6=1; ip tuntap add tapb mode tap; ip link set tapb up");
            var words = new ArrayList<>(namespace.enter("env", "-C", folder.toString(), "SLUICE_RUN_DIR=run"));
            words.addAll(SluiceProcess.words(("nic conform 198.18.0.2 --port tapb --ip 198.18.0.1/24 --rping 7174"
                            + " --write-bw 18515 --read-bw 18516 --send-bw 18517 --atomic-bw 18518"
                            + " --wait 120s --patience 4s --junit report.xml")
                    .split(" ", -1)));
            Command.Result result;
            try (var _ = new Guest(namespace.enter(), "--tap tapb --mac 02:00:00:00:00:02 --ip 198.18.0.2", SERVERS);
                    var conform = Command.start(words)) {
                result = conform.await(Duration.ofMinutes(4));
            }
            String report = result.out() + result.err();
            assertThat(result.out()
                            .lines()
                            .filter(line -> !line.startsWith("pass ") && !line.startsWith("      frame")))
                    .as(report)
                    .map(line -> line.strip().replaceAll(" +", " ").replaceAll("^(rule \\S+):.*", "$1"))
                    .containsExactly(
                            "n/a write-immediate needs a QP that allows write, send",
                            "n/a write-read-back needs a QP that allows write, read",
                            "FAIL ce-cnp ib_write_bw on port 18515",
                            "rule cnp",
                            "FAIL bad-length-send ib_send_bw on port 18517",
                            "rule invalid-nak",
                            "FAIL requester-ack-for-read rping on port 7174",
                            "rule read-again",
                            SUMMARY);
            assertThat(result.status()).isEqualTo(1);
        }
        assertThat(Needs.projectRoot().resolve("docs/conform.md")).content().contains(SUMMARY);
        assertThat(folder.resolve("report.xml")).content().contains("failures=\"3\"");
        assertThat(folder.resolve("conform-failures").toFile().list())
                .containsExactlyInAnyOrder("ce-cnp.pcapng", "bad-length-send.pcapng", "requester-ack-for-read.pcapng");
    }
}
