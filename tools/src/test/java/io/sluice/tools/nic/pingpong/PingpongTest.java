package io.sluice.tools.nic.pingpong;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.congestion.time.Picos;
import io.sluice.engine.frame.Fields;
import io.sluice.tools.nic.VirtualHost;
import io.sluice.tools.nic.VirtualPair;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PingpongTest {
    @ParameterizedTest
    @CsvSource({
        "pingpong -g 1, 819200",
        "pingpong --connection UC --ipv6 -s 5000, 1000000",
        "pingpong --connection UD -r 1, 204800",
        "pingpong --transport uet, 819200",
        "pingpong --transport uet --connection UUD, 204800"
    })
    void bothEndsReportAllBytes(String line, long bytes) {
        try (var pair = new VirtualPair(line + " -c -n 100").run().passes()) {
            assertThat(List.of(pair.client, pair.server))
                    .allSatisfy(host -> assertThat(host.printed.get(2)).startsWith(bytes + " bytes in "));
        }
    }

    @Test
    void itLingersForAPeerWhoseLastAcknowledgementWasLost() {
        for (int seed = 0; seed < 40; seed++) {
            try (var pair = new VirtualPair("pingpong -c -n 5 -s 100").losing(0.1, seed)) {
                pair.startServer();
                pair.startClient();
                VirtualHost.await(pair.fabric, 100 * Picos.SECOND, pair.client);
                pair.losing(1, 0).await().passes();
                assertThat(pair.server.notes).as("seed " + seed).isEmpty();
            }
        }
    }

    @Test
    void aPeerThatLeavesWithoutItsLastAcknowledgementIsNoted() {
        try (var pair = new VirtualPair("pingpong -n 1 -s 100")) {
            pair.client.node.wire(0).loseFrames(frame -> Fields.isRoce(frame) && frame.length() < 100);
            assertThat(pair.run().passes().server.notes)
                    .singleElement()
                    .asString()
                    .contains("without acknowledging");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pingpong                 | pingpong -c              | invalid data in page 0
            pingpong -s 100          | pingpong                 | had 100 bytes, not 4096
            pingpong -s 5000         | pingpong                 | status 1 (IBV_WC_LOC_LEN_ERR)
            pingpong --ipv6          | pingpong                 | different families
            pingpong -n 5            | pingpong -n 6            | gave up waiting
            """)
    void aMismatchEndsTheServer(String client, String server, String message) {
        try (var pair = new VirtualPair(client, server).run()) {
            assertThat(pair.server.failure).contains(message);
        }
    }
}
