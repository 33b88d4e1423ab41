package io.sluice.tools.nic.vectors;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.cli.CaptureTools;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class VectorsTest {
    private static final HexFormat HEX = HexFormat.of();

    @TempDir
    Path folder;

    private final StringWriter errors = new StringWriter();
    private int sets;

    private int run(Path set, String flags) {
        var words = Stream.concat(Stream.of(set.toString()), Stream.of(flags.split(" +", -1)));
        return new CommandLine(new VectorsCommand())
                .setOut(new PrintWriter(new StringWriter()))
                .setErr(new PrintWriter(errors, true))
                .execute(words.toArray(String[]::new));
    }

    private Path make(String flags) {
        Path set = folder.resolve("set" + sets++);
        assertThat(run(set, flags)).as("%s", errors).isZero();
        return set;
    }

    private static JsonNode cases(Path set) throws IOException {
        return new ObjectMapper()
                .readTree(set.resolve("manifest.json").toFile())
                .get("cases");
    }

    private static List<byte[]> frames(Path file) throws IOException {
        return Files.readAllLines(file).stream().map(HEX::parseHex).toList();
    }

    private static byte[] memory(Path file) throws IOException {
        return HEX.parseHex(Files.readString(file).replaceAll("\\s", ""));
    }

    private static String digest(Path set) throws Exception {
        var sha = MessageDigest.getInstance("SHA-256");
        try (var files = Files.walk(set)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (!file.toString().endsWith(".v")) {
                    sha.update(Files.readAllBytes(file));
                }
            }
        }
        return HEX.formatHex(sha.digest(), 0, 8);
    }

    /** People keep these files in their repositories. A change of the digest is a change that they will see. */
    @ParameterizedTest
    @CsvSource({"roce, 8ecdae9b1b5fc82a", "uet, c3b6a2b05a41eb23"})
    void aSeedAlwaysGivesTheSameBytes(String transport, String golden) throws Exception {
        assertThat(digest(make("--seed 7 --transport " + transport))).isEqualTo(golden);
    }

    @Test
    void aCaseDependsOnTheSeedAndNotOnTheOthers() throws Exception {
        String alone = digest(make("--case lost-read").resolve("lost-read"));
        assertThat(digest(make("--case lost-*").resolve("lost-read"))).isEqualTo(alone);
        assertThat(digest(make("--case lost-read --seed 2").resolve("lost-read")))
                .isNotEqualTo(alone);
    }

    @Test
    void everySeedAndMtuGivesVectors() {
        var pool = Model.pool();
        for (int seed = 0; seed < 10; seed++) {
            for (Source source : RoceVectors.all(pool)) {
                assertThat(source.maker()
                                .apply(new Recipe(-seed, 256 << seed % 5, seed % 2 == 0))
                                .frames(false))
                        .isNotEmpty();
            }
            for (Source source : UetVectors.all(pool)) {
                assertThat(source.maker()
                                .apply(new Recipe(-seed, 1024 << seed % 4, seed % 3 == 0))
                                .frames(false))
                        .isNotEmpty();
            }
        }
        assertThat(pool.inUse()).isZero();
    }

    @Test
    void theFirstByteIsInTheLowestLane() {
        var frames = List.of(HEX.parseHex("0102030405060708090a"), HEX.parseHex("1112131415161718"));
        assertThat(Formats.busWords(frames, 64).lines())
                .containsExactly("0_ff_0807060504030201", "1_03_0000000000000a09", "1_ff_1817161514131211");
        assertThat(Formats.busWords(frames, 48).lines().limit(2))
                .containsExactly("0_3f_060504030201", "1_0f_00000a090807");
    }

    @ParameterizedTest
    @CsvSource({
        "512, --mtu 256",
        "64, --mtu 256 --ipv6 --skip *sizes --skip *immediate --skip requester*",
        "8, --mtu 256 --case bad-*",
        "40, --case lost-write --mtu 4096",
        "1024, --transport uet",
        "256, --transport uet --ipv6 --case bad-* --case trimmed"
    })
    void verilogRecomputesEveryCrc(int width, String flags) throws IOException {
        Path set = make(flags + " --width " + width);
        var words = new StringBuilder();
        var wanted = new ArrayList<String>();
        int frames = 0;
        for (JsonNode entry : cases(set)) {
            for (JsonNode bad : entry.get("bad_crc")) {
                wanted.add("frame " + (frames + bad.asInt()) + " is bad");
            }
            assertThat(entry.get("bad_crc").size())
                    .isEqualTo(entry.get("name").asText().endsWith("crc") ? 1 : 0);
            for (String kind : List.of("stimulus", "expected")) {
                Path files = set.resolve(entry.get("name").asText());
                words.append(Files.readString(files.resolve(kind + ".axis")));
                frames += frames(files.resolve(kind + ".hex")).size();
            }
        }
        int bad = wanted.size();
        wanted.add(frames + " frames, " + bad + " bad");
        assertThat(simulate(set, width, words.toString(), bad).orFail().lines()).isEqualTo(wanted);
    }

    @Test
    void verilogCatchesAChangedWord() throws IOException {
        Path set = make("--case ce-marked --width 64 --mtu 256");
        var words = new ArrayList<>(Files.readAllLines(set.resolve("ce-marked/stimulus.axis")));
        String word = words.get(60);
        words.set(60, word.substring(0, word.length() - 1) + (word.endsWith("0") ? "1" : "0"));
        var result = simulate(set, 64, String.join("\n", words), 0);
        assertThat(result.out()).contains("frame 2 is bad", "3 frames, 1 bad");
        assertThat(result.status()).isEqualTo(1);
    }

    private static Command.Result simulate(Path set, int width, String words, int bad) throws IOException {
        Needs.programs("iverilog", "vvp");
        Path file = Files.writeString(set.resolve("words.axis"), words);
        String bench = set.resolve("bench").toString();
        Command.run("iverilog", "-g2012", "-P", "crc_bench.WIDTH=" + width, "-o", bench, set + "/crc_bench.v")
                .orFail();
        return Command.run("vvp", bench, "+words=" + file, "+bad=" + bad);
    }

    /** The WRITEs as tshark reads them turn the initial memory into the final. */
    @Test
    void tsharkAgreesWithTheMemoryAndTheManifest() throws IOException {
        Path set = make("--case write-sizes");
        Path files = set.resolve("write-sizes");
        JsonNode entry = cases(set).get(0);
        byte[] memory = memory(files.resolve("initial.mem"));
        var stimulus = frames(files.resolve("stimulus.hex"));
        var fields = CaptureTools.fields("infiniband.bth.destqp infiniband.bth.psn infiniband.bth.padcnt"
                + " infiniband.reth.va infiniband.reth.r_key");
        var rows = CaptureTools.tshark(files.resolve("stimulus.pcap"), fields)
                .lines()
                .toList();
        assertThat(rows).hasSameSizeAs(stimulus);
        int at = 0;
        for (int i = 0; i < rows.size(); i++) {
            String[] row = rows.get(i).split("\t", -1);
            assertThat(Integer.decode(row[0])).isEqualTo(entry.at("/state/qpn").asInt());
            assertThat(Integer.decode(row[1]))
                    .isEqualTo(entry.at("/state/expected_psn").asInt() + i);
            int payload = row[3].isEmpty() ? 54 : 70;
            if (!row[3].isEmpty()) {
                at = (int) (Long.decode(row[3])
                        - Long.decode(entry.at("/region/address").asText()));
                assertThat(Long.decode(row[4]))
                        .isEqualTo(Long.decode(entry.at("/region/key").asText()));
            }
            int length = stimulus.get(i).length - payload - Integer.parseInt(row[2]) - 4;
            System.arraycopy(stimulus.get(i), payload, memory, at, length);
            at += length;
        }
        assertThat(memory)
                .isEqualTo(memory(files.resolve("final.mem")))
                .isNotEqualTo(memory(files.resolve("initial.mem")));
    }

    @Test
    void tsharkReadsEveryFrameAsRoce() throws IOException {
        Needs.programs("mergecap");
        Path set = make("--mtu 256");
        var captures = new ArrayList<Path>();
        int frames = 0;
        for (JsonNode entry : cases(set)) {
            captures.add(set.resolve(entry.get("name").asText()).resolve("both.pcap"));
            frames += entry.get("steps").findValues("frame").size();
        }
        String filter = "infiniband.bth && ip.checksum.status == 1 && (udp.length == ip.len - 20)";
        assertThat(CaptureTools.tshark(CaptureTools.joined(folder.resolve("all.pcap"), "pcap", captures), "-Y", filter)
                        .lines())
                .hasSize(frames);
    }

    @Test
    void aMaskFreesOnlyWhatTheManifestNames() throws IOException {
        Path files = make("--case bad-icrc").resolve("bad-icrc");
        String envelope = "ff".repeat(14) + "ff00ffff0000ffff00ff0000" + "ff".repeat(8) + "0000ffffffff0000";
        String bth = "ff3fffff00ffffff00ffffff";
        assertThat(Files.readAllLines(files.resolve("mask.hex")))
                .containsExactly(
                        envelope + bth + "ff000000" + "00000000",
                        envelope + bth + "e0ffffff" + "00000000",
                        envelope + bth + "e0ffffff" + "00000000");
    }

    /** The offsets are those of the PDS and SES headers over IPv4. */
    @Test
    void uetCasesShowWhatTheyAreNamedFor() throws IOException {
        Path set = make("--transport uet");
        Map<String, List<ByteBuffer>> replies = new HashMap<>();
        for (JsonNode entry : cases(set)) {
            String name = entry.get("name").asText();
            Path files = set.resolve(name);
            replies.put(
                    name,
                    frames(files.resolve("expected.hex")).stream()
                            .map(ByteBuffer::wrap)
                            .toList());
            assertThat(replies.get(name).getFirst().getShort(50))
                    .isEqualTo(entry.at("/state/pdc_id").shortValue());
            var request = ByteBuffer.wrap(frames(files.resolve("stimulus.hex")).getFirst());
            assertThat(request.getShort(62))
                    .isEqualTo(entry.at("/state/pid_on_fep").shortValue());
            assertThat(request.getShort(64))
                    .isEqualTo(entry.at("/state/resource_index").shortValue());
            assertThat(request.getInt(58) == entry.at("/state/job_id").asInt()).isEqualTo(!name.equals("bad-job"));
            assertThat(Files.mismatch(files.resolve("initial.mem"), files.resolve("final.mem")) < 0)
                    .as(name)
                    .isEqualTo(Set.of("read", "bad-key", "bad-job").contains(name));
        }
        assertThat(replies.get("bad-key").getFirst().get(75)).isEqualTo((byte) 0x1C);
        assertThat(replies.get("bad-job").getFirst().get(75)).isEqualTo((byte) 0x1B);
        assertThat(replies.get("trimmed").get(1).getInt(42) >>> 8).isEqualTo(10 << 19 | 0x01);
        for (String name : List.of("gap", "bad-crc")) {
            ByteBuffer third = replies.get(name).get(2);
            assertThat(third.getLong(58) << third.getShort(56) >>> 1)
                    .as("the PSNs past the CACK")
                    .isEqualTo(0b110);
        }
        long before = ByteBuffer.wrap(memory(set.resolve("duplicate/initial.mem")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
        long after = ByteBuffer.wrap(memory(set.resolve("duplicate/final.mem")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
        assertThat(after - before).isEqualTo(0x0102_0304_0506_0708L);
        assertThat(replies.get("duplicate")).hasSize(2);
    }

    @Test
    void aFileIsNotReplacedByAFolder() throws IOException {
        Path file = Files.writeString(folder.resolve("notes"), "mine");
        assertThat(run(file, "--case rnr")).isEqualTo(1);
        assertThat(errors.toString()).contains("notes is not a folder");
        assertThat(file).hasContent("mine");
    }

    @Test
    void aRequesterCaseListsTheWorkToPost() throws IOException {
        JsonNode entry = cases(make("--case requester-nak")).get(0);
        assertThat(entry.get("steps").findValuesAsText("operation")).containsExactly("read", "send", "write", "send");
        assertThat(entry.get("completions").findValuesAsText("status"))
                .hasSize(6)
                .containsOnly("success");
    }

    @ParameterizedTest
    @CsvSource({
        "--width 12, multiple of 8",
        "--mtu 8192, --mtu is one of",
        "--transport uet --mtu 256, --mtu is one of",
        "--transport ib, roce or uet",
        "--transport uet --case rnr, no case is named 'rnr'; "
    })
    void wrongFlagsWriteNothing(String flags, String message) {
        assertThat(run(folder.resolve("none"), flags)).isEqualTo(2);
        assertThat(errors.toString()).contains(message);
        assertThat(folder).isEmptyDirectory();
    }
}
