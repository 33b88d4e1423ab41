package io.sluice.tools.rewrite;

import static io.sluice.tools.cli.CaptureTools.decode;
import static io.sluice.tools.cli.CaptureTools.fields;
import static io.sluice.tools.cli.CaptureTools.joined;
import static io.sluice.tools.cli.CaptureTools.rewrite;
import static io.sluice.tools.cli.CaptureTools.tshark;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.LinkType;
import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Layer;
import io.sluice.codec.roce.Grh;
import io.sluice.codec.roce.Lrh;
import io.sluice.testkit.Command;
import io.sluice.testkit.Needs;
import io.sluice.tools.capture.Samples;
import io.sluice.tools.cli.CaptureTools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class RewriteTest {
    private static final String PNAT = "--pnat=198.18.0.0/24:10.7.0.0/16,[2001:db8::/64]:[fd00:1::/64]";
    private static final String VERDICTS =
            "ip.checksum.status udp.checksum.status tcp.checksum.status icmp.checksum.status icmpv6.checksum.status gre.checksum.status";
    private static final String SCAPY = """
            import sys
            from scapy.contrib.roce import BTH
            from scapy.layers.l2 import Ether
            from scapy.layers.inet import IP
            from scapy.utils import RawPcapReader
            for number, (data, _) in enumerate(RawPcapReader(sys.argv[1]), 1):
                frame = Ether(data)
                if IP in frame and BTH in frame:
                    frame[BTH].icrc = None
                    print(number, "good" if bytes(frame) == data else "bad")
            """;

    @TempDir
    private Path folder;

    @Test
    void withoutEditsEveryCaptureIsCopiedByteForByte() throws IOException {
        for (Path file : Samples.shared("captures")) {
            if (!file.toString().endsWith(".gz")) {
                assertThat(Files.mismatch(edit(file, "--pnat=203.0.113.0/24:10.0.0.0/24"), file))
                        .as("%s", file)
                        .isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                PNAT,
                "--pnat=198.18.0.1/32:10.0.0.1/32 --pnat=198.18.0.0/24:10.9.0.0/24",
                "--srcipmap=198.18.0.1:10.0.0.9 --dstipmap=[2001:db8::/32]:[2001:db9::/32],198.18.0.0/15:10.2.0.0/15",
                "--portmap=18515:1,49152-65535:7 --ttl=-70",
                "--tos=106 --tclass=107 --flowlabel=74565 --ttl=+200",
                "--enet-smac=02:00:00:00:00:aa --enet-dmac=02:00:00:00:00:bb --ttl=9",
                "--enet-subsmac=02:00:00:00:00:01,02:00:00:00:00:cc",
                "--enet-vlan=add --enet-vlan-tag=7 --enet-vlan-pri=3 --enet-vlan-cfi=1",
                "--enet-vlan=del",
                "--efcs",
                "-c CACHE --endpoints=10.0.0.1:10.0.0.2 --enet-smac=02:00:00:00:00:aa,02:00:00:00:00:bb"
            })
    void equalsTcprewriteButForTheIcrc(String flags) throws IOException {
        Needs.programs("tcprewrite", "tcpprep");
        boolean tagged = flags.contains("del");
        Path input = shared(
                tagged ? "softroce/vlan-rc-send.pcap" : "softroce/rc-write.pcap",
                "softroce/rping.pcap",
                flags.contains("CACHE") ? "softroce/rc-send.pcap" : "softroce/ipv6-rc-send.pcap");
        if (flags.contains("CACHE") || flags.matches(".*pnat.*pnat.*")) {
            // With two maps, tcprewrite gives the sender of an ARP request the other side's address.
            input = edit(input, "--only-matching", "-Y", "not arp");
        } else if (flags.equals(PNAT)) {
            // It leaves some ICMPv6 checksums stale.
            input = edit(input, "--only-matching", "-Y", "not icmpv6");
        } else if (flags.contains("efcs")) {
            input = Samples.save(
                    input,
                    Samples.read(input).stream()
                            .map(frame -> Arrays.copyOf(frame, frame.length + 4))
                            .toList());
        }
        Path cache = folder.resolve("cache");
        Command.run("tcpprep", "--mac=02:00:00:00:00:01", "-i", input.toString(), "-o", cache.toString())
                .orFail();
        String[] words = flags.replace("CACHE", cache.toString()).split(" ", -1);
        Path theirs = folder.resolve("theirs.pcap");
        Command.run(CaptureTools.words("tcprewrite", "-i", input, "-o", theirs, words))
                .orFail();
        List<byte[]> expected = Samples.read(theirs);
        List<byte[]> ours = Samples.read(edit(input, (Object[]) words));
        assertThat(ours).hasSameSizeAs(expected).hasSizeGreaterThan(200);
        List<byte[]> before = Samples.read(input);
        assertThat(IntStream.range(0, ours.size())).anyMatch(i -> !Arrays.equals(ours.get(i), before.get(i)));
        for (int i = 0; i < ours.size(); i++) {
            Dissection original = Samples.dissect(before.get(i));
            int icrc = original.first(Layer.ICRC) == Dissection.ABSENT || flags.contains("efcs") ? 0 : 4;
            // Tcprewrite 4.4.3 turns both MAC addresses of every IPv6 frame into multicast ones, unasked.
            int from = original.first(Layer.IPV6) == Dissection.ABSENT ? 0 : 12;
            assertThat(HexFormat.of().formatHex(ours.get(i), from, ours.get(i).length - icrc))
                    .as("frame %d", i + 1)
                    .isEqualTo(HexFormat.of().formatHex(expected.get(i), from, expected.get(i).length - icrc));
        }
    }

    @Test
    void scapyFindsGoodIcrcsGoodAndTheBadOneBadAndNanosecondsStay() throws IOException {
        Needs.that(Command.run("/usr/bin/python3", "-c", "import scapy").status() == 0, "scapy");
        Path input = shared(
                "softroce/rping.pcap",
                "softroce/loss-bad-icrc.b.pcap",
                "softroce/vlan-rc-send.pcap",
                "softroce/rc-fetch-add.pcap",
                "softroce/ud-send-imm.pcap",
                "public/roce/hw_cnp_connectx4lx.pcap");
        input = Samples.save(folder.resolve("nanoseconds.pcap"), Samples.read(input));
        String before = scapy(input);
        assertThat(before).containsOnlyOnce("bad").hasLineCount((int)
                decode(input, "-Yinfiniband").orFail().lines().count());
        Path output = edit(
                input,
                PNAT,
                "--inner",
                "--qpmap=0x11:0x99,0x13:7",
                "--psn-offset=-5",
                "--set=infiniband.reth.r_key=7",
                "--set=ip.id=1");
        assertThat(scapy(output)).isEqualTo(before);
        assertThat(tshark(output, fields("frame.time_epoch")))
                .isEqualTo(tshark(input, fields("frame.time_epoch")))
                .startsWith("1700000000.123456789\n");
        assertThat(
                        tshark(
                                output,
                                "-Y",
                                "frame.number in {3, 6}",
                                fields(
                                        "ip.src infiniband.bth.destqp infiniband.cm.req.localqpn infiniband.cm.req.startpsn infiniband.cm.req.ip_cm.dip4")))
                .isEqualTo("10.7.0.1\t0x000001\t0x000099\t0x39f628\t10.7.0.2\n10.7.0.1\t0x000007\t\t\t\n");
        assertThat(scapy(edit(output, "--fixcsum"))).isEqualTo(before.replace("bad", "good"));
    }

    @Test
    void tsharksVerdictsSurviveAnEditOfEveryLayer() throws IOException {
        Path samples = Samples.save(folder.resolve("samples.pcap"), Samples.frames());
        Path input = joined(
                folder.resolve("mixed"),
                "pcapng",
                List.of(
                        samples,
                        edit(samples, "-C"),
                        Needs.shared("captures/softroce/ipv6-rping.pcap"),
                        container("erspan_type2.pcap"),
                        container("vxlan.pcap"),
                        container("cooked_v2.pcap"),
                        container("many_interfaces.pcapng"),
                        Needs.shared("captures/public/uet/xdp2_uet_ses.pcap")));
        Path output = edit(input, "--inner", "--seed=1", "--ttl=3", "--portmap=54321:9", "--psn-offset=1");
        assertThat(tshark(output, fields(VERDICTS)))
                .isEqualTo(tshark(input, fields(VERDICTS)))
                .contains("0,1", "1,1");
        List<String> ours = fields("infiniband.invariant.crc.status");
        assertThat(decode(output, ours).orFail())
                .isEqualTo(decode(input, ours).orFail())
                .contains("0", "1");
        List<String> conversations = fields("ip.src ip.dst ipv6.src ipv6.dst");
        List<String> scrambled =
                decode(output, conversations).orFail().lines().distinct().toList();
        assertThat(scrambled)
                .hasSameSizeAs(
                        decode(input, conversations).orFail().lines().distinct().toList())
                .noneMatch(line -> line.contains("192.0.2."));
        assertThat(
                        tshark(
                                edit(input, "-C"),
                                "-Y",
                                "ip.checksum.status == 0 or udp.checksum.status == 0 or tcp.checksum.status == 0 or gre.checksum.status == 0"))
                .isEmpty();
    }

    @Test
    void checksumsOfCutFramesAndFragmentsAreThoseOfTheWholePacket() throws IOException {
        byte[] whole = Samples.read(edit(
                        Samples.save(
                                folder.resolve("udp.pcap"),
                                List.of(Samples.ipv4(17, "d4310009 00180001" + "ab".repeat(16)))),
                        "-C"))
                .getFirst();
        byte[] fragment = Arrays.copyOf(whole, 50);
        fragment[17] = 36;
        fragment[20] = 0x20;
        Path input = Samples.save(folder.resolve("parts.pcap"), List.of(whole, Arrays.copyOf(whole, 44), fragment));
        assertThat(decode(edit(input, "-S10.0.0.1:1.2.3.4"), fields("udp.checksum"))
                        .orFail()
                        .lines()
                        .distinct())
                .singleElement()
                .isNotEqualTo(
                        decode(input, "-c1", fields("udp.checksum")).orFail().strip());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ethernet.erf",
                "three_sections_mixed_endian.pcapng",
                "simple_packet_blocks.pcapng",
                "be_all_interface_options.pcapng",
                "nanosecond_big_endian.pcap"
            })
    void longerFramesFitEveryFormat(String name) throws IOException {
        List<String> kept = fields("frame.number ip.src ip.checksum.status frame.comment eth.fcs.status");
        Path output = edit(container(name), "--enet-vlan=add", "--enet-vlan-tag=9");
        assertThat(tshark(output, "-Y", "vlan.id == 9 or not eth", kept).replaceAll("\t1?\n", "\n"))
                .isEqualTo(tshark(container(name), kept).replaceAll("\t1?\n", "\n"));
        assertThat(Samples.read(edit(output, "--enet-vlan=del")))
                .containsExactlyElementsOf(Samples.read(container(name)));
    }

    @Test
    void lengthsAreFixed() throws IOException {
        Path cut = container("snaplen_cut.pcap");
        String sound =
                "frame.len == frame.cap_len and not ip.checksum.status == 0 and not tcp.checksum.status in {0, 2} and not _ws.malformed";
        assertThat(tshark(
                        // Its short segments are whole, and their checksums are bad.
                        edit(cut, "--fixlen=pad", "--fixcsum"),
                        "-Y",
                        "tcp and frame.len == frame.cap_len and tcp.checksum.status == 1",
                        fields("frame.len")))
                .isEqualTo(tshark(cut, "-Ytcp", fields("frame.len")));
        assertThat(decode(edit(cut, "--fixlen=trunc"), fields("frame.len")).orFail())
                .isEqualTo(tshark(cut, fields("frame.cap_len")));
        assertThat(decode(edit(cut, "--fixlen=del"), fields("frame.len")).orFail())
                .isEqualTo(tshark(cut, "-Yframe.len == frame.cap_len", fields("frame.len")));
        Path small =
                edit(shared("softroce/rc-write-jumbo.pcap", "softroce/ipv6-rc-send.pcap"), "--mtu-trunc", "--mtu=120");
        assertThat(tshark(small, "-Y", "frame.len > 134 or not (" + sound + ")"))
                .isEmpty();
        assertThat(decode(small, "-Yinfiniband", fields("infiniband.invariant.crc.status"))
                        .orFail()
                        .lines()
                        .distinct())
                .containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--fixlen=pad", "--fixlen=trunc", "--mtu-trunc --mtu=80"})
    void aBadHeaderChecksumOfACutFrameStaysBad(String flags) throws IOException {
        byte[] bad = Samples.write(256);
        bad[24] ^= 1;
        Path whole = Samples.save(folder.resolve("whole.pcap"), List.of(Samples.write(256), bad));
        Path cut = folder.resolve("cut.pcap");
        Needs.programs("editcap");
        Command.run("editcap", "-s", "128", whole.toString(), cut.toString()).orFail();
        Path output = edit(cut, (Object[]) flags.split(" ", -1));
        assertThat(decode(output, fields("ip.checksum.status infiniband.invariant.crc.status"))
                        .orFail())
                .isEqualTo("1\t1\n0\t1\n");
    }

    @Test
    void aTagThatNoFrameCanTakeIsReported() {
        Path input = container("cooked_v2.pcap");
        assertThat(rewrite("-i", input, "-o", folder.resolve("out"), "--enet-vlan=add", "--enet-vlan-tag=3")
                        .err())
                .contains("no frame was changed");
    }

    @Test
    void aGoodFcsStaysGood() throws IOException {
        Path input = Needs.shared("captures/public/dcb/pause_with_fcs.pcap");
        for (String flag : List.of("--set=macc.pause_time=7", "--enet-vlan=add --enet-vlan-tag=2")) {
            Path output = edit(input, (Object[]) flag.split(" ", -1));
            assertThat(Files.mismatch(input, output)).isNotEqualTo(-1);
            for (byte[] frame : Samples.read(output)) {
                CRC32 crc = new CRC32();
                crc.update(frame);
                assertThat(crc.getValue()).as("the residue of a good FCS").isEqualTo(0x2144_DF1CL);
            }
        }
    }

    @Test
    void aDeclaredFcsIsNoPartOfThePacketAndStaysBad() throws IOException {
        // The file says that frames end with an FCS, so this packet lacks its last four bytes.
        Path input = Samples.save(folder.resolve("fcs.pcap"), 0x2400_0001, List.of(Samples.write(8)));
        List<String> shown = fields("eth.fcs.status infiniband.invariant.crc.status");
        assertThat(decode(edit(input, "--ttl=1"), shown).orFail()).isEqualTo("0\t2\n");
        assertThat(tshark(edit(input, "-C"), fields("eth.fcs.status"))).isEqualTo("1\n");
        assertThat(decode(edit(input, "--efcs"), shown).orFail()).isEqualTo("\t2\n");
    }

    @Test
    void aFullDiskIsReported() {
        Command.Result result = rewrite("-i", Needs.shared("captures/softroce/loss-random.a.pcap"), "-o", "/dev/full");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("cannot write /dev/full: ");
    }

    @Test
    void infinibandsOwnCrcsStayGood() throws IOException {
        Path output = edit(
                Needs.shared("captures/public/infiniband/infiniband_erf.pcap"),
                "--psn-offset=1",
                "--set=infiniband.lrh.vl=3",
                "--seed=1");
        assertThat(decode(
                                output,
                                fields(
                                        "infiniband.lrh.vl infiniband.invariant.crc.status infiniband.variant.crc.status"))
                        .orFail())
                .isEqualTo("0x03\t1\t1\n".repeat(43));
    }

    @Test
    void aPayloadEndsAtTheIcrcEvenIfTheLrhClaimsMore() throws IOException {
        byte[] packet = Samples.read(Needs.shared("captures/public/infiniband/infiniband_erf.pcap"))
                .get(2);
        packet[Lrh.LENGTH + Grh.PAYLOAD_LENGTH_OFFSET + 1] = 32;
        Path input = Samples.save(folder.resolve("short.pcap"), LinkType.INFINIBAND, List.of(packet));
        assertThat(decode(input, fields("ip.len ip.src")).orFail()).isEqualTo("96\t\n");
    }

    @Test
    void uetCrcsAreKeptButPayloadIsNeverTakenForOne() throws IOException {
        String request = "1080 ffff 00000005 0001 0002  0103 0004 00000001 0001 0001 0000000000000000  cafef00d";
        byte[] good = Samples.udp(4793, request + "00000000");
        CRC32C crc = new CRC32C();
        crc.update(good, 26, good.length - 30);
        ByteBuffer.wrap(good).putInt(good.length - 4, (int) crc.getValue());
        Path input = Samples.save(
                folder.resolve("uet.pcap"),
                List.of(good, Samples.udp(4793, request + "00000000"), Samples.udp(4793, request)));
        List<String> shown = fields("uet.pds.psn uet.crc.status");
        assertThat(decode(edit(input, "--set=uet.pds.psn=9", "-N10.0.0.0/8:11.0.0.0/8"), shown)
                        .orFail())
                .isEqualTo("9\t1\n9\t0\n9\t3\n");
        Path repaired = edit(input, "-C");
        assertThat(decode(repaired, shown).orFail()).isEqualTo("5\t1\n5\t1\n5\t3\n");
        assertThat(Samples.read(repaired).getLast()).endsWith(Samples.hex("cafef00d"));
    }

    @Test
    void aFilterChoosesTheFramesAndAChecksumCanBeSet() throws IOException {
        Path input = Needs.shared("captures/softroce/rping.pcap");
        List<byte[]> before = Samples.read(input);
        Path output = edit(input, "-Y", "frame.number == 6", "--set", "infiniband.invariant.crc=1", "--ttl=1");
        List<byte[]> after = Samples.read(output);
        assertThat(IntStream.range(0, before.size()).filter(i -> !Arrays.equals(before.get(i), after.get(i))))
                .containsExactly(5);
        assertThat(decode(output, "-Yip.ttl == 1", fields("ip.checksum.status infiniband.invariant.crc"))
                        .orFail())
                .isEqualTo("1\t0x00000001\n");
    }

    @Test
    void theOutputIsWholeOrAbsentAndNeverTheInput() throws IOException {
        byte[] bytes = Files.readAllBytes(Needs.shared("captures/softroce/rping.pcap"));
        Path input = Files.write(folder.resolve("in.pcap"), bytes);
        Path link = Files.createSymbolicLink(folder.resolve("link.pcap"), input);
        assertThat(rewrite("-i", input, "-o", link, "--ttl=1").err()).startsWith("the output is the input");
        assertThat(input).hasBinaryContent(bytes);

        Path cut = Files.write(folder.resolve("cut.pcap"), Arrays.copyOf(bytes, 200));
        Path output = folder.resolve("out.pcap");
        Command.Result result = rewrite("-i", cut, "-o", output);
        assertThat(result.err()).contains("warning", "ends in the middle of a frame (at byte 140)");
        assertThat(output).hasBinaryContent(Arrays.copyOf(bytes, 140));

        Arrays.fill(bytes, 148, 152, (byte) 0x7F);
        Files.write(input, bytes);
        assertThat(rewrite("-i", input, "-o", output).status()).isEqualTo(1);
        assertThat(output).hasSize(140);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.pcap", "link.pcap", "cut.pcap", "out.pcap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.pcap.gz", "out.pcap.zst"})
    void theOutputsNameChoosesCompression(String name) throws IOException {
        Needs.programs("zstd");
        Path input = Needs.shared("captures/softroce/rc-read-multi.pcap");
        rewrite("-i", input, "-o", folder.resolve(name)).orFail();
        Command.run(
                        name.endsWith("gz") ? "gzip" : "zstd",
                        "-d",
                        folder.resolve(name).toString())
                .orFail();
        assertThat(folder.resolve("out.pcap")).hasSameBinaryContentAs(input);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --dlt=enet | tcprewrite's --dlt is not supported
            --fragroute x | tcprewrite's --fragroute is not supported
            --set infiniband.bth.destq=1 | did you mean 'infiniband.bth.destqp'?
            --set infiniband.bth.psn=0x1000000 | takes 0 to 16777215
            --set frame.len=1 | cannot be set
            --set ip.src=10.0.0.0/8 | is a subnet
            --pnat 2001:db8::/64:fd00::/64 | IPv6 goes in brackets
            --pnat 10.0.0.0/8:[fd00::/8] | takes an IPv4 address
            --portmap 9-1:2 | the range 9-1 is empty
            --tos 256 | --tos: ip.dsfield takes 0 to 255
            --enet-vlan add | needs --enet-vlan-tag
            --enet-vlan-pri 3 | need --enet-vlan=add
            --endpoints 10.0.0.1:10.0.0.2 | needs --cachefile
            -Y ip.tll==1 | -Y, column 1: no field is named 'ip.tll'; did you mean 'ip.ttl'?
            """)
    void wrongFlagsAreNamed(String flags, String message) {
        Command.Result result = rewrite("-i", "in", "-o", folder.resolve("out"), flags.split(" ", -1));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err().lines().findFirst().orElseThrow()).contains(message);
    }

    private Path edit(Path input, Object... flags) throws IOException {
        Path output = Files.createTempFile(folder, "edited", "");
        rewrite("-i", input, "-o", output, flags).orFail();
        return output;
    }

    private Path shared(String... names) {
        return joined(
                folder.resolve("joined.pcap"),
                "pcap",
                Stream.of(names).map(name -> Needs.shared("captures/" + name)).toList());
    }

    private static Path container(String name) {
        return Needs.shared("captures/public/containers/" + name);
    }

    private static String scapy(Path capture) {
        return Command.run("/usr/bin/python3", "-c", SCAPY, capture.toString()).orFail();
    }
}
