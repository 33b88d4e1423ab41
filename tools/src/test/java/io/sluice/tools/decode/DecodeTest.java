package io.sluice.tools.decode;

import static io.sluice.tools.cli.CaptureTools.decode;
import static io.sluice.tools.cli.CaptureTools.fields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.capture.Samples;
import io.sluice.tools.cli.CaptureTools;
import io.sluice.tools.cli.SluiceProcess;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class DecodeTest {
    @TempDir
    private Path folder;

    @Test
    void linesSayWhatTsharkDoesNot() throws IOException {
        assertThat(decode(Needs.shared("captures/public/roce/hw_cnp_connectx4lx.pcap"))
                        .orFail())
                .isEqualTo("    1   0.000000    10.0.17.1 → 10.0.18.1    RRoCE 74 CNP QP=0x000118 PSN=0 Len=0\n");
        assertThat(decode(Needs.shared("captures/softroce/loss-bad-icrc.b.pcap"))
                        .orFail())
                .containsOnlyOnce("[Bad ICRC]");
        assertThat(decode(Samples.save(folder.resolve("samples"), Samples.frames()))
                        .orFail())
                .contains(
                        "192.0.2.1 → 192.0.2.2    RRoCE 144 RC WRITE Only QP=0x000011 PSN=5 Len=32",
                        "MAC CTRL 60 PFC P3=65535 P5=256",
                        "NAK Remote access error MSN=7");
        assertThat(decode("-V", "-c6", Needs.shared("captures/softroce/rping.pcap"))
                        .orFail())
                .contains(
                        "Frame 3: 322 bytes on wire",
                        "    CM ConnectRequest\n",
                        "        infiniband.bth.opcode: 4 (RC SEND Only)\n");
    }

    @Test
    void aCutFrameDecodesAsFarAsItGoesAndItsIcrcIsNotChecked() {
        Needs.programs("editcap");
        Path cut = folder.resolve("cut.pcapng");
        Command.run(
                        "editcap",
                        "-s",
                        "62",
                        Needs.shared("captures/softroce/rc-write.pcap").toString(),
                        cut.toString())
                .orFail();
        assertThat(decode(
                                cut,
                                "-Yinfiniband",
                                fields("infiniband.bth.opcode infiniband.reth.r_key infiniband.invariant.crc.status"))
                        .orFail()
                        .lines()
                        .distinct())
                .containsExactly("10\t\t2", "17\t\t1");
        assertThat(decode(cut, "-Y", "infiniband.reth.va").orFail())
                .hasLineCount(50)
                .contains("[Cut to 62 bytes]")
                .doesNotContain("Bad");
    }

    @Test
    void uetFieldsHaveTheValuesThatTheirGeneratorSet() throws IOException {
        Map<String, String> renamed = new HashMap<>();
        for (String pair : """
                next_hdr=nh sack_psn_offset=sack_offset nack_code=code nack_psn=psn nccx_type=ccx_type \
                use_rsv_pdc=pdc_mode_use_rsv probe_opaque=ctrl_probe_opaque payload=max_recv_psn_plus_1|ctrl_payload \
                match_bits=mem_key_match_bits modified_length=mod_length pid_on_fep=pidonfep request_length=request_length|req_length \
                ri_generation=index_generation|resource_index_generation|resource_index_gen datatype=atomic_data_type \
                semantic_control=sem_ctl compare_value=comp_value opcode=opcode|atomic_opcode""".split(" ", -1)) {
            renamed.put(pair.split("=", -1)[0], pair.split("=", -1)[1]);
        }
        int compared = 0;
        for (String name : List.of("xdp2_uet_pds", "xdp2_uet_ses")) {
            JsonNode frames = new ObjectMapper()
                    .readTree(decode(Needs.shared("captures/public/uet/" + name + ".pcap"), "-Tjson")
                            .orFail());
            for (String line : Files.readAllLines(Needs.shared("captures/public/uet/" + name + ".expected.tsv"))) {
                String[] row = line.split("[\t.]", -1);
                if (row[1].matches("pds|ses|atomic") && !row[2].matches("header_len|.*restart_token")) {
                    String part = row[1].equals("atomic") ? "ses\\.\\w+_ext_hdr" : row[1] + "(?!.*_ext_hdr)";
                    String pattern = "uet\\." + part + "(\\..*)?\\.(" + renamed.getOrDefault(row[2], row[2]) + ")";
                    assertThat(frames.get(Integer.parseInt(row[0]) - 1)
                                    .at("/_source/layers/uet")
                                    .properties())
                            .filteredOn(field -> field.getKey().matches(pattern))
                            .map(field -> number(
                                    field.getValue().asText(), field.getKey().endsWith("_value")))
                            .as("%s: %s", name, line)
                            .containsExactly(number(row[3], true));
                    compared++;
                }
            }
        }
        assertThat(compared).isGreaterThan(500);
    }

    @Test
    void tssHasItsCounterAfterAnOptionalSource() throws IOException {
        List<byte[]> frames = List.of(
                Samples.udp(4793, "09000007 0001000000000002 ffff"),
                Samples.udp(4793, "0c000007 00000009 0001000000000003 ffff"));
        assertThat(decode(
                                Samples.save(folder.resolve("tss"), frames),
                                fields("uet.tss.an uet.tss.sdi uet.tss.ssi uet.tss.tsc uet.pds.psn"))
                        .orFail())
                .isEqualTo("1\t7\t\t0x0001000000000002\t\n0\t7\t9\t0x0001000000000003\t\n");
    }

    @Test
    void textFromPacketsStaysText() throws IOException {
        String name = "=a\033[2J\t\n\",é\u202E\\";
        byte[] text = name.getBytes(StandardCharsets.UTF_8);
        byte[] frame = Samples.hex("0180c200000e 020000000001 88cc 0a%02x".formatted(text.length)
                + HexFormat.of().formatHex(text) + "0000");
        Path file = Samples.save(folder.resolve("lldp"), List.of(frame));
        List<String> chosen = fields("lldp.tlv.system.name");
        assertThat(decode(file, chosen).orFail()).isEqualTo("\\x3da\\x1b[2J\\t\\n\",é\\u202e\\\n");
        assertThat(decode(file, chosen, "-Eseparator=,").orFail()).doesNotContain("\"", ",");
        assertThat(decode(file).orFail() + decode(file, "-V").orFail()).doesNotContain("\033", "\u202E");
        assertThat(new ObjectMapper()
                        .readTree(decode(file, "-Tjson").orFail())
                        .at("/0/_source/layers/lldp/lldp.tlv.system.name")
                        .asText())
                .isEqualTo(name);
    }

    @Test
    void compressedCapturesPassThroughPipes() {
        Needs.programs("zstd");
        Path file = Needs.shared("captures/softroce/loss-random.a.pcap");
        String plain = decode(file).orFail();
        String members = "head -c 1000 \"$0\" | gzip; tail -c +1001 \"$0\" | gzip";
        assertThat(shell("(" + members + ") | \"$@\" -", file).orFail()).isEqualTo(plain);
        assertThat(shell("\"$@\" -r <(zstd -19 -c \"$0\")", file).orFail()).isEqualTo(plain);
    }

    @Test
    void itStopsQuietlyWhenItsReaderGoesButNotWhenTheDiskIsFull() {
        Path file = Needs.shared("captures/softroce/loss-random.a.pcap");
        Command.Result piped = shell("set -o pipefail; \"$@\" -V \"$0\" | head -n 1", file);
        assertThat(piped.orFail()).hasLineCount(1);
        assertThat(piped.err()).isEmpty();
        Command.Result full = shell("\"$@\" \"$0\" >/dev/full", file);
        assertThat(full.status()).isEqualTo(1);
        assertThat(full.err())
                .startsWith("sluice: cannot write to standard output: ")
                .hasLineCount(1);
    }

    @Test
    void linesFollowALivePipe() {
        List<String> words = CaptureTools.words(
                "bash",
                "-c",
                "(cat \"$0\"; sleep 300) | \"$@\" -",
                Needs.shared("captures/softroce/rping.pcap"),
                SluiceProcess.words("decode"));
        try (Command command = Command.start(words)) {
            command.awaitOutput("CM DisconnectReply");
            assertThat(command.process().isAlive()).isTrue();
        }
    }

    @Test
    void aFileThatEndsEarlyGivesItsEarlierFrames() throws IOException {
        Path whole = Needs.shared("captures/softroce/loss-random.a.pcap");
        Command.Result result =
                decode(Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(whole), 100)), "-Tjson");
        assertThat(new ObjectMapper().readTree(result.orFail())).hasSize(1);
        assertThat(result.err()).contains("warning", "ends in the middle of a frame (at byte 82)");
        for (String tool : List.of("gzip", "zstd")) {
            Needs.programs(tool);
            Path cut = folder.resolve(tool);
            Command.run("sh", "-c", tool + " -c <\"$0\" | head -c -10 >\"$1\"", whole.toString(), cut.toString())
                    .orFail();
            result = decode(cut);
            assertThat(decode(whole).orFail()).startsWith(result.orFail());
            assertThat(result.out().lines().count()).as(tool).isGreaterThan(200);
            assertThat(result.err()).contains("ends in the middle of its compressed data");
        }
    }

    @Test
    void whatIsNoCaptureIsNamed() throws IOException {
        assertThat(decode(Needs.projectRoot().resolve("LICENSE")).err())
                .contains("LICENSE: not a pcap, pcapng or ERF capture");
        assertThat(decode(Files.write(folder.resolve("zeros"), new byte[1000])).err())
                .contains("zeros: not a pcap");
        assertThat(decode(folder).err()).contains("it is a directory");
        assertThat(decode(folder.resolve("none")).err()).contains("none: no such file or directory");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -z expert | tshark's -z is not supported
            -nq | tshark's -q is not supported
            -Y tcp.seq>1 | did you mean 'tcp.seq_raw'?
            -T pdml | -T 'pdml' is not supported
            -T fields | needs at least one -e
            -e ip.src | -e needs -T fields
            -T fields -e infiniband.bth.pns | did you mean 'infiniband.bth.psn'?
            -T fields -e ip.src -E quote=x | choose from d, s, n
            -Y udp.port==70000 | -Y, column 11: udp.port takes 0 to 65535, not 70000
            """)
    void wrongFlagsAreNamed(String flags, String message) {
        Command.Result result = decode("in.pcap", flags.split(" ", -1));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err().lines().findFirst().orElseThrow()).contains(message);
    }

    private static BigInteger number(String text, boolean hex) {
        return new BigInteger(text.replace("0x", ""), hex || text.startsWith("0x") ? 16 : 10);
    }

    private static Command.Result shell(String script, Path file) {
        return Command.run(CaptureTools.words("bash", "-c", script, file, SluiceProcess.words("decode")));
    }
}
