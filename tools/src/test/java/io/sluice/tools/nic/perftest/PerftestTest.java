package io.sluice.tools.nic.perftest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.codec.frame.Transport;
import io.sluice.codec.roce.Icrc;
import io.sluice.congestion.time.Picos;
import io.sluice.tools.nic.VirtualHost;
import io.sluice.tools.nic.VirtualPair;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.ParameterException;

class PerftestTest {
    private static List<double[]> rows(VirtualHost host) {
        return host.printed.stream()
                .filter(line -> line.matches(" \\d.*"))
                .map(line -> Stream.of(line.strip().split("\\s+", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .toList();
    }

    /** A full packet has 82 bytes besides its 1024: 58 of headers and ICRC, and 24 of FCS, preamble and gap. */
    @ParameterizedTest
    @CsvSource({
        "write-bw -n 100, 100, 1",
        "read-bw -n 100, 100, 1",
        "send-bw -n 100, 100, 1",
        "write-bw -n 100 -c UC, 100, 1",
        "send-bw -n 5000 -c UD, 5000, 1",
        "write-bw -n 30 -q 4 -t 2 --ipv6 -F -d rxe0 -i 1 -x 3, 120, 0.98",
        "write-bw -n 100 -b, 100, 2",
        "send-bw -n 100 -b -R -q 2, 200, 2",
        "write-bw -n 100 --check, 100, 1"
    })
    void bandwidthIsTheLinks(String line, long messages, double links) {
        try (var pair = new VirtualPair(line + " --report_gbits").run().passes()) {
            for (var host : List.of(pair.client, pair.server)) {
                double[] row = rows(host).getFirst();
                assertThat(row[1]).isEqualTo((double) messages);
                assertThat(row[3]).isCloseTo(links * 10 * 1024 / 1106, withinPercentage(2));
                assertThat(row[4]).isCloseTo(row[3] * 1000 / 8 / row[0], withinPercentage(0.2));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "write-lat, 1",
        "send-lat, 1",
        "send-lat -c UD, 1",
        "write-lat -R, 1",
        "read-lat, 2",
        "send-lat --transport uet -c UUD, 1",
        "atomic-lat, 2"
    })
    void latencyIsOneWayOrTheRoundTrip(String line, int trips) {
        try (var pair = new VirtualPair(line + " -n 50").run().passes()) {
            double[] row = rows(pair.client).getFirst();
            for (int column : new int[] {2, 3, 4, 5, 7, 8}) {
                assertThat(row[column]).isBetween(5.0 * trips, 5.3 * trips);
            }
            assertThat(rows(pair.server)).hasSize(trips == 1 ? 1 : 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"send-bw -b -c UD, 10", "write-lat, 23", "read-bw -b, 23"})
    void allSizesArePowersOfTwo(String line, int sizes) {
        try (var pair = new VirtualPair(line + " -a -n 5").run().passes()) {
            assertThat(rows(pair.server).stream().map(row -> (int) row[0]))
                    .isEqualTo(IntStream.rangeClosed(1, sizes)
                            .mapToObj(power -> 1 << power)
                            .toList());
        }
    }

    /** Of four seconds, the middle two count. One at a time, a message takes a round trip and its own time. */
    @ParameterizedTest
    @ValueSource(strings = {"write-bw -s 2 -t 1", "send-bw -s 2 -t 1 -b", "send-lat", "read-lat"})
    void aDurationIsMeasuredBetweenItsMargins(String line) {
        try (var pair =
                new VirtualPair(line + " -D 4 --set receive_delay=495us").run().passes()) {
            assertThat(rows(pair.client).getFirst()[1]).isCloseTo(2000, withinPercentage(1));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "write-bw -s 3001 -n 5000 -q 2, 0, 30010000",
        "read-bw -s 100000 -n 200, 20000000, 0",
        "send-bw -s 5000 -n 100 -b -R, 500000, 500000",
        "send-bw -s 1 -n 5000, 0, 5000",
        "atomic-bw -n 5000, 40000, 40000",
        "atomic-bw -n 100 -A CMP_AND_SWAP -b, 1600, 1600",
        "write-lat -s 2000 -n 100, 200000, 200000",
        "send-lat -n 100, 200, 200",
        "read-lat -n 100, 200, 0",
        "write-bw --transport uet -s 100000 -n 200, 0, 20000000",
        "write-bw --transport uet -c RUDI -s 5000 -n 100, 0, 500000",
        "read-bw --transport uet -c RUDI -s 5000 -n 100, 500000, 0",
        "read-bw --transport uet -c ROD -s 5000 -n 50 -q 2, 500000, 0",
        "send-bw --transport uet -s 5000 -n 100 -b, 500000, 500000",
        "send-bw --transport uet -s 1M -n 5, 0, 5242880",
        "atomic-bw --transport uet -n 100 -A CMP_AND_SWAP, 800, 800",
        "write-lat --transport uet -n 100, 200, 200",
        "send-lat --transport uet -c ROD -n 100, 200, 200"
    })
    void checkedDataSurvivesLoss(String line, long atClient, long atServer) {
        for (int seed = 0; seed < (atClient + atServer > 1_000_000 ? 1 : 4); seed++) {
            try (var pair =
                    new VirtualPair(line + " --check").losing(0.02, seed).run().passes()) {
                assertThat(pair.client.printed.getLast())
                        .isEqualTo(" Data check passed: %d bytes checked here, and %d by the peer", atClient, atServer);
            }
        }
    }

    @Test
    void aCheckedRunOfADurationEndsAtBothEnds() {
        try (var pair = new VirtualPair("send-bw -s 8 -t 8 -D 1 --check --set receive_delay=495us")
                .run()
                .passes()) {
            // Two rounds of 4096, since eight messages take a millisecond.
            assertThat(pair.server.printed.getLast()).contains("passed: 65536 bytes checked here");
        }
    }

    /** The damage has a good ICRC, as if a NIC had read or placed a byte wrongly. */
    @ParameterizedTest
    @CsvSource({
        "write-bw -s 500, true",
        "send-bw -s 500, true",
        "send-bw -s 500 -c UD, true",
        "read-bw -s 500, false",
        "atomic-bw, false"
    })
    void oneWrongBitFailsTheCheck(String line, boolean fromClient) {
        try (var pair = new VirtualPair(line + " -n 20 --check")) {
            int[] seen = {0};
            (fromClient ? pair.client : pair.server).node.wire(0).loseFrames(frame -> {
                if (frame.layout().has(Transport.ROCE) && ++seen[0] == 8) {
                    int at = frame.offset() + frame.length() - Icrc.LENGTH - 1;
                    frame.buffer().putByte(at, (byte) (frame.buffer().getByte(at) ^ 1));
                    new Icrc().store(frame.buffer(), frame.offset(), frame.layout());
                }
                return false;
            });
            pair.run();
            assertThat((fromClient ? pair.server : pair.client).failure)
                    .matches("wrong data: byte (499|0) of message 7 .*");
            assertThat((fromClient ? pair.client : pair.server).failure).contains("reset the connection");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "write-bw, read-bw, read-bw -c RC",
        "write-bw, write-bw -c UC, -c UC",
        "send-bw -n 6, send-bw -n 7, -n 7",
        "write-lat -R -s 8, write-lat -R, -s 2",
        "write-bw --check, write-bw, --check"
    })
    void bothEndsNameAMismatch(String client, String server, String named) {
        try (var pair = new VirtualPair(client, server).run()) {
            assertThat(List.of(pair.client.failure, pair.server.failure))
                    .allSatisfy(failure -> assertThat(failure).contains("the peer has", named));
        }
    }

    @ParameterizedTest
    @CsvSource({"pingpong, write-bw", "write-bw, pingpong"})
    void anotherProgramIsNoPeer(String client, String server) {
        try (var pair = new VirtualPair(client, server).run()) {
            assertThat(Arrays.asList(pair.client.failure, pair.server.failure)).doesNotContainNull();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"write-bw", "send-bw", "write-bw -R", "write-lat", "read-lat", "write-bw --transport uet"})
    void aCutLinkEndsBothEnds(String line) {
        try (var pair = new VirtualPair(line + " -n 1000000")) {
            pair.startServer();
            pair.startClient();
            pair.fabric.runFor(3 * Picos.MILLISECOND);
            pair.losing(1, 0).await();
            assertThat(pair.server.failure).isNotNull();
            assertThat(pair.client.failure + pair.server.failure).contains("status 12 (IBV_WC_RETRY_EXC_ERR)");
        }
    }

    @Test
    void lostDatagramsAreCounted() {
        try (var pair = new VirtualPair("send-bw -c UD -n 100")) {
            int[] seen = {0};
            pair.client.node.wire(0).loseFrames(frame -> frame.layout().has(Transport.ROCE) && ++seen[0] % 30 == 0);
            pair.run();
            assertThat(pair.server.failure).contains("3 of its messages have not arrived");
            assertThat(rows(pair.server).getFirst()[1]).isEqualTo(97);
        }
    }

    @ParameterizedTest
    @CsvSource({"write-bw -n 5, 4, ", "write-bw -n 5 -R, 4, ", "write-bw, 6, refused the connection on TCP port 18515"})
    void aClientWaitsAFewSecondsForItsServer(String line, int seconds, String failure) {
        try (var pair = new VirtualPair(line)) {
            pair.startClient();
            pair.fabric.runFor(seconds * Picos.SECOND);
            if (failure == null) {
                pair.startServer();
                pair.await().passes();
            } else {
                assertThat(pair.client.failure).contains(failure);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            write-bw -Fl 4            | perftest's option -l is not supported
            write-bw --use_cuda=0     | perftest's option --use_cuda is not supported
            write-bw --nonsense       | Unknown option: '--nonsense'
            write-bw -c XRC           | 'XRC' is not supported
            write-bw -c RUD           | RUD needs --transport uet
            read-bw -c UC             | read-bw cannot run on UC
            send-bw -c UD -s 2K       | a datagram holds at most 1024 bytes
            send-bw -c UD -R          | -R is supported only with -c RC
            atomic-bw -s 16           | an atomic has 8 bytes
            write-lat -b              | are for bandwidth tests
            write-bw -s 4G            | -s takes a size
            write-bw -s 0             | -s must be from 1
            write-bw -n 4             | -n must be from 5
            write-bw -m 4096          | does not fit the port's mtu
            write-bw -D 4 -f 2        | -f must be from 0 to 1
            write-bw -s 1M -q 2000 --check | lower -s or -q
            pingpong --odp            | ibv_rc_pingpong's option --odp is not supported
            """)
    void wrongUsageIsNamed(String line, String message) {
        assertThatThrownBy(() -> new VirtualPair(line))
                .isInstanceOf(ParameterException.class)
                .hasMessageContaining(message);
    }

    @Test
    void thePeakIsThatOfTheBestRunOfMessages() {
        var random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            long[] posted = random.longs(40, 0, 100_000).sorted().toArray();
            long[] finished = Arrays.stream(posted)
                    .map(ps -> ps + 1 + random.nextInt(20_000))
                    .sorted()
                    .toArray();
            double best = Double.MAX_VALUE;
            for (int i = 0; i < posted.length; i++) {
                for (int j = i; j < posted.length; j++) {
                    best = Math.min(best, (double) (finished[j] - posted[i]) / (j - i + 1));
                }
            }
            assertThat(Meter.shortestGapPs(posted, finished)).isCloseTo(best, withinPercentage(1e-9));
        }
    }

    @Test
    void theTwoSlowestSamplesStayOutOfTheMean() {
        long[] samples = IntStream.of(8, 2, 900, 6, 100, 4)
                .mapToLong(us -> us * Picos.MICROSECOND)
                .toArray();
        assertThat(Latency.of(samples, 2)).isEqualTo(new Latency(1, 50, 2.5, 2.5, Math.sqrt(1.25), 50, 50));
    }
}
