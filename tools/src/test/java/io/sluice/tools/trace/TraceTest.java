package io.sluice.tools.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.Direction;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.SluiceProcess;
import io.sluice.tools.config.SwitchFile;
import io.sluice.tools.config.tree.Assignment;
import io.sluice.tools.config.tree.Place;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The {@code trace} commands, as processes. */
@Timeout(300)
class TraceTest {
    private static final String QUEUE_FILE = "19700101F.cq4";

    @TempDir
    Path folder;

    @Test
    void theRecordedConfigurationIsTheSameOnAnyHost() throws IOException {
        try (var examples = Files.list(Needs.projectRoot().resolve("config"))) {
            var everyKey =
                    Needs.projectRoot().resolve("tools/src/test/resources/io/sluice/tools/config/version-1.yaml");
            var changes = Stream.of("record=j", "watchdog=alert", "watchdog.detection=1s")
                    .map(text -> Assignment.parse(text, Place.of("test")))
                    .toList();
            assertThat(Stream.concat(examples.filter(file -> file.toString().endsWith(".yaml")), Stream.of(everyKey)))
                    .hasSizeGreaterThan(2)
                    .allSatisfy(file -> {
                        var settings = SwitchFile.read(file, List.of(), changes, "some-host");
                        String text = settings.live().journal().configuration();
                        assertThat(SwitchFile.readRecorded(text, List.of())).isEqualTo(settings.config());
                        assertThat(text).doesNotContain("some-host");
                    });
        }
    }

    @Test
    void headersAloneReplayAndKeepTheVerdicts() throws IOException {
        new RoutedIncast(folder, "frames: headers", 400);

        JsonNode info = json("info", "journal", "--json");
        assertThat(info.required("complete").asBoolean()).isTrue();
        assertThat(info.required("frames").asLong()).isEqualTo(802);
        assertThat(info.required("from").asText()).isEqualTo("2026-01-02T03:04:05.000000000Z");
        assertThat(info.required("to").asText()).isEqualTo("2026-01-02T03:04:05.000900000Z");
        assertThat(info.toString()).contains("\"mark\"", "\"pause\"", "\"cnp\"", "\"rate\"", "\"drop_stopped\"");
        assertThat(json("replay", "journal", "--json").required("confirmed")).isEqualTo(info.required("decisions"));
        assertThat(trace("export", "journal", "--format", "csv")
                        .orFail()
                        .lines()
                        .filter(line -> line.endsWith(",bad")))
                .containsExactly("2026-01-02T03:04:05.000020000Z,20000000,arrival,b,,22,1082,bad");
    }

    @Test
    void aSwitchThatWasNotTheRecordedOneIsCaught() throws IOException {
        new RoutedIncast(folder, "", 100, "port_defaults.mtu=1000");

        Command.Result result = trace("replay", "journal");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .startsWith("Decision 1 differs, at journal/segment-000001/")
                .containsPattern("recorded .*\\(1000000 ps\\) frame 1: drop on a, priority 0, oversized")
                .containsPattern("replayed .*\\(1000000 ps\\) frame 1: forward on ");
    }

    @Test
    void anotherConfigurationIsShownBesideTheRecordedOne() throws IOException {
        var run = new RoutedIncast(folder, "frames: headers", 400);

        assertThat(json("replay", "journal", "--json", "--config", run.configFile.toString())
                        .required("rows"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.required("what_if")).isEqualTo(row.required("recorded")));
        assertThat(trace("replay", "journal", "--set", "ports.2.rate=40Gbps")
                        .orFail()
                        .replaceAll(" +", " "))
                .containsPattern("slow\" forward [0-9]+ 800\n")
                .containsPattern("slow\" mark [1-9][0-9]* 0\n")
                .contains("Senders do not react");
        Files.writeString(run.configFile, "ports: [a, c]");
        assertThat(trace("replay", "journal", "--config", run.configFile.toString()))
                .extracting(Command.Result::status, Command.Result::err)
                .containsExactly(
                        2, "sluice: the configuration: it needs a port named 'b', as the recorded switch had\n");
    }

    @Test
    void tsharkFindsEveryFrameOnItsPortWithItsDecisions() throws IOException {
        Needs.programs("tshark");
        var run = new RoutedIncast(folder, "", 400);
        trace("export", "journal", "-o", "all.pcapng").orFail();

        var departures = new ArrayList<String>();
        try (var reader = CaptureReader.open(folder.resolve("all.pcapng"))) {
            while (reader.next()) {
                byte[] bytes = new byte[reader.storedLength()];
                reader.buffer().getBytes(reader.offset(), bytes);
                if (reader.direction() == Direction.OUTBOUND) {
                    departures.add(HexFormat.of().formatHex(bytes));
                }
            }
        }
        assertThat(departures).isEqualTo(run.sent);
        List<String> lines = Command.run(
                        "tshark",
                        "-r",
                        folder.resolve("all.pcapng").toString(),
                        "-Tfields",
                        "-eframe.time_epoch",
                        "-eframe.interface_name",
                        "-eframe.packet_flags_direction",
                        "-eip.ttl",
                        "-eip.dsfield.ecn",
                        "-eframe.comment")
                .orFail()
                .lines()
                .toList();
        assertThat(lines)
                .hasSize(802 + run.sent.size())
                .startsWith(
                        "1767323045.000001000\ta\t0x00000001\t64\t2\tframe 1 arrives",
                        "1767323045.000001000\t=c,\"slow\"\t0x00000002\t63\t2\tframe 1: forward on =c,\"slow\", priority 3, 1082 bytes");
        assertThat(lines)
                .filteredOn(line -> line.contains(": mark on"))
                .isNotEmpty()
                .allMatch(line -> line.contains("\t63\t3\t"));
    }

    @Test
    void aSpreadsheetAndAJsonReaderGetTheSameEvents() throws IOException {
        new RoutedIncast(folder, "", 10);
        trace("export", "journal", "-o", "events.CSV").orFail();
        trace("export", "journal", "-o", "events.jsonl").orFail();

        List<String> rows = Files.readAllLines(folder.resolve("events.CSV"));
        List<String> lines = Files.readAllLines(folder.resolve("events.jsonl"));
        assertThat(rows)
                .hasSize(lines.size() + 1)
                .contains("2026-01-02T03:04:05.000001000Z,1000000,forward,\"'=c,\"\"slow\"\"\",3,1,1082,");
        assertThat(lines).contains("""
                {"time":"2026-01-02T03:04:05.000001000Z","engine_ps":1000000,"event":"forward","port":"=c,\\"slow\\"",\
                "priority":3,"frame":1,"value":1082,"detail":null}""");
    }

    @Test
    void aJournalPassesForACaptureAndItsDamageIsReported() throws IOException {
        var run = new RoutedIncast(folder, "limit: 4MiB", 400);
        String[] decode = {"decode", "journal", "-T", "fields", "-e", "infiniband.bth.psn"};
        assertThat(SluiceProcess.run(folder, decode).orFail().lines())
                .hasSize(802)
                .startsWith("0", "1000", "1");

        try (var file = new RandomAccessFile(
                run.directory.resolve("segment-000001").resolve(QUEUE_FILE).toFile(), "rw")) {
            file.seek(250_000);
            file.writeLong(-1);
        }
        Command.Result decoded = SluiceProcess.run(folder, decode);
        assertThat(decoded.out().lines()).hasSizeBetween(670, 700).endsWith("399", "1399");
        assertThat(List.of(decoded, trace("replay", "journal"), trace("export", "journal", "-o", "rest.pcapng")))
                .allSatisfy(result -> {
                    assertThat(result.status()).isEqualTo(1);
                    assertThat(result.err())
                            .containsPattern("segment-000001/.*, byte [0-9]+: a record is damaged")
                            .doesNotContain("\tat ");
                });
        assertThat(folder.resolve("rest.pcapng")).isNotEmptyFile();
    }

    @Test
    void whatIsNoJournalIsNamedAndNothingIsMade() throws IOException {
        Files.writeString(folder.resolve("file"), "text");

        assertThat(trace("export", "missing", "-o", "out.csv").err())
                .isEqualTo("sluice: cannot read missing: no such file or folder\n");
        assertThat(trace("info", "file").err()).contains("file is not a journal");
        assertThat(trace("replay", ".").err()).contains(". is not a journal");
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    /**
     * The last segment of a {@link RoutedIncast} of 400 frames, whose snapshot holds queued frames, shims and routes. Never
     * write it again: later releases must read what this one wrote.
     */
    @Test
    void theGoldenJournalOfFormatOneIsReadAndReplayed() throws IOException {
        Path file =
                Files.createDirectories(folder.resolve("golden/segment-000002")).resolve(QUEUE_FILE);
        try (var in = new GZIPInputStream(TraceTest.class.getResourceAsStream("format-1.cq4.gz"))) {
            Files.copy(in, file);
        }

        assertThat(trace("info", "golden").orFail()).isEqualTo("""
                format          1
                kept            whole frames
                segments        1
                from            2026-01-02T03:04:05.000587000Z, later than the switch's start at 2026-01-02T03:04:05.000000000Z
                to              2026-01-02T03:04:05.000900000Z, when the switch stopped
                frames          214
                decisions       683
                gaps            none
                damaged places  none

                port       event         count
                a          arrivals        107
                a          drop_stopped    221
                a          pause             3
                a          rate              2
                a          resume            3
                b          arrivals        107
                b          drop_stopped    220
                b          pause             3
                b          resume            3
                =c,"slow"  cnp               1
                =c,"slow"  drop_stopped    155
                =c,"slow"  forward          71
                =c,"slow"  mark              1
                """);
        assertThat(trace("replay", "golden").orFail())
                .isEqualTo("Replayed 683 decisions on 214 frames: all are the same.\n");
    }

    private Command.Result trace(String... words) {
        return SluiceProcess.run(
                folder, Stream.concat(Stream.of("trace"), Stream.of(words)).toArray(String[]::new));
    }

    private JsonNode json(String... words) throws IOException {
        return new ObjectMapper().readTree(trace(words).orFail());
    }
}
