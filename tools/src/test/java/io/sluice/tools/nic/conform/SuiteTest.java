package io.sluice.tools.nic.conform;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testkit.Needs;
import io.sluice.tools.cli.CaptureTools;
import io.sluice.tools.nic.conform.Outcome.Verdict;
import io.sluice.tools.nic.conform.script.Ability;
import io.sluice.tools.nic.perftest.PerftestCommand;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class SuiteTest {
    private static final Reports REPORTS = new Reports(Path.of("failures"));

    private static List<String> notPassed(List<Outcome> outcomes) {
        return outcomes.stream()
                .filter(outcome -> outcome.verdict() != Verdict.PASS)
                .map(outcome -> String.join(" ", REPORTS.text(outcome)).replaceAll(" +", " "))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"1024, false, 0, false", "256, true, 0, false", "4096, false, 100, false", "512, false, 0, true"})
    void aHealthyNicPassesEveryCase(int mtu, boolean ipv6, int vlan, boolean version1) {
        try (var rig = new Rig(
                config -> config.withPort(config.port().withMtu(9000))
                        .withVlan(vlan)
                        .withRoce(config.roce().withVersion1(version1)),
                ipv6,
                List.of())) {
            rig.mtu = mtu;
            assertThat(notPassed(rig.rping().resettableQps().run()))
                    .isEqualTo(version1 ? List.of("n/a ce-cnp RoCEv1 has no CNPs") : List.of());
        }
    }

    @Test
    void perftestServersThatEndAreAwaited() {
        try (var rig = new Rig()) {
            rig.perftest(PerftestServer.WRITE, PerftestCommand.WriteBw::new)
                    .perftest(PerftestServer.READ, PerftestCommand.ReadBw::new)
                    .perftest(PerftestServer.SEND, PerftestCommand.SendBw::new)
                    .perftest(PerftestServer.ATOMIC, PerftestCommand.AtomicBw::new)
                    .rping();
            assertThat(notPassed(rig.run()))
                    .containsExactly(
                            "n/a write-immediate needs a QP that allows write, send",
                            "n/a write-read-back needs a QP that allows write, read");
        }
    }

    @Test
    void describedQpsAreUsedUpOneByOne() {
        try (var rig = new Rig()) {
            var outcomes = rig.qps(List.of(8, 9), 0, Set.of(Ability.WRITE), false)
                    .run("psn-wrap-write", "write-sizes", "rnr", "bad-key-write", "bad-range-write", "requester-nak");
            assertThat(outcomes)
                    .extracting(outcome -> outcome.verdict().label + " " + outcome.note())
                    .containsExactly(
                            "n/a needs a --psn from 0xffff00 to 0xfffffe",
                            "pass QP 8",
                            "pass QP 8",
                            "pass QP 9",
                            "n/a needs a fresh QP: give more to --qpn, or a --reset",
                            "n/a needs rping");
        }
    }

    @Test
    void aMissingServerIsAnErrorAndBreaksNoRule() {
        try (var rig = new Rig()) {
            var outcomes =
                    rig.with(new PerftestServer(PerftestServer.READ, 9)).rping().run("read-*", "requester-nak");
            assertThat(outcomes)
                    .extracting(Outcome::verdict)
                    .containsExactly(Verdict.ERROR, Verdict.ERROR, Verdict.PASS);
            assertThat(outcomes.getFirst().note())
                    .startsWith("ib_read_bw on port 9: no connection in 10")
                    .contains("refused");
        }
        try (var rig = new Rig(_ -> false)) {
            assertThat(rig.rping().run("requester-nak").getFirst().note()).contains("no answer to ARP");
        }
    }

    @Test
    void reportsCiteTheFrameOfTheCapture(@TempDir Path folder) throws Exception {
        var saboteur = new Saboteur(s -> {
            if (s.sendsNak(0x60)) {
                s.sendLater(s.copy(), 0x60);
            }
        });
        List<Outcome> outcomes;
        long startPs;
        try (var rig = new Rig(saboteur)) {
            saboteur.rig =
                    rig.qps(List.of(8), 100, Set.of(Ability.WRITE), false).with(new RpingServer(9));
            outcomes = rig.run("write-empty", "read-empty", "lost-write", "requester-nak");
            startPs = rig.suite.startPs();
        }
        assertThat(Reports.summary(outcomes))
                .isEqualTo("4 cases: 1 passed, 1 failed, 1 not applicable, 1 could not run");
        var failed = outcomes.get(2);
        int frame = failed.breach().frame();
        assertThat(REPORTS.text(failed).getLast())
                .endsWith("frame " + frame + " of failures/lost-write.pcapng: NAK 0x60 (PSN 101) repeats frame 4");

        var xml = new Reports(Path.of("<a & \"b\">\u0001")).junit(outcomes).getBytes(StandardCharsets.UTF_8);
        var suite = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml))
                .getDocumentElement();
        assertThat(Stream.of("tests", "failures", "errors", "skipped").map(suite::getAttribute))
                .containsExactly("4", "1", "1", "1");
        var failure = (Element) suite.getElementsByTagName("failure").item(0);
        assertThat(failure.getAttribute("type")).isEqualTo("one-nak");
        assertThat(failure.getTextContent()).contains("<a & ");
        assertThat(((Element) failure.getParentNode()).getAttribute("name")).isEqualTo("lost-write");

        Needs.programs("tshark");
        var capture = folder.resolve("failure.pcapng");
        try (var file = Files.newOutputStream(capture)) {
            Reports.writeCapture(failed, file, 0, startPs);
        }
        assertThat(CaptureTools.tshark(
                                capture,
                                "-Y",
                                "infiniband.aeth.syndrome == 0x60",
                                CaptureTools.fields("frame.number infiniband.bth.psn frame.comment"))
                        .lines())
                .containsExactly(
                        "4\t101\t", frame + "\t101\tone-nak: " + failed.breach().detail());
    }
}
