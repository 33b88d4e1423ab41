package io.sluice.codec.uet;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.Fields;
import io.sluice.codec.Frames;
import io.sluice.codec.Header;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.TrafficClass;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.Udp;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UetTest {
    /** The accessors of the fields whose names in the expected files are not simply theirs in snake case. */
    private static final Map<String, String> ACCESSORS = Fields.pairs("""
    srcport=sourcePort dstport=destinationPort header_len=length next_hdr=nextHeader ctl_type=controlType
    retx=retransmission ar=ackRequest m=marked p=probe req=request nt=rudi isrod=rod spdcid=sourcePdc
    dpdcid=destinationPdc use_rsv_pdc=useReservedPdc psn_offset=startPsnOffset cack_psn=cumulativePsn
    mpr=maxPsnRange rc=restoreWindow rcv_cwnd_pend=windowPenalty rcvd_bytes=receivedBytes
    ooo_count=outOfOrderCount nack_code=code nack_psn=psn nccx_type=ccxType pkt_id=packetId ver=version
    dc=deliveryComplete ie=initiatorError rel=relative hd=headerDataValid eom=endOfMessage som=startOfMessage
    ri_generation=generation compare_value=compare swap_value=swap
    """);

    private static final Set<String> SIGNED = Set.of("clearPsnOffset", "ackPsnOffset", "sackPsnOffset");

    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[256]);
    private final FrameBuilder builder = new FrameBuilder();
    private final UetCrc crc = new UetCrc();

    @ParameterizedTest
    @ValueSource(strings = {"xdp2_uet_pds", "xdp2_uet_ses"})
    void framesFromXdp2HaveTheirExpectedValues(String name) throws IOException {
        List<byte[]> frames = Frames.read(Needs.shared("captures/public/uet/" + name + ".pcap"));
        List<String> lines = Files.readAllLines(Needs.shared("captures/public/uet/" + name + ".expected.tsv"));
        assertThat(lines).hasSizeGreaterThan(300);
        for (String line : lines.subList(1, lines.size())) {
            String[] columns = line.split("[\t.]", -1);
            BigInteger expected = columns[3].startsWith("0x")
                    ? new BigInteger(columns[3].substring(2), 16)
                    : new BigInteger(columns[3]);
            assertThat(value(frames.get(Integer.parseInt(columns[0]) - 1), columns[1], columns[2]))
                    .as(line)
                    .isEqualTo(expected);
        }
    }

    @Test
    void theWriteThatOpensAPdc() {
        builder.uet(
                buffer,
                0,
                Frames.ipv4().sourcePort(0xC001).trafficClass(2),
                Pds.RUD_REQUEST,
                Ses.STANDARD_REQUEST,
                4,
                true);
        PdsRequest pds = builder.pds(new PdsRequest())
                .ackRequest(true)
                .syn(true)
                .clearPsnOffset(-1)
                .psn(0x10000)
                .sourcePdc(1);
        builder.ses(new SesStandardRequest())
                .opcode(Ses.WRITE)
                .relative(true)
                .startOfMessage(true)
                .endOfMessage(true)
                .messageId(1)
                .jobId(7)
                .pidOnFep(2)
                .resourceIndex(3)
                .bufferOffset(0x1000)
                .initiator(9)
                .matchBits(0x55)
                .requestLength(4);
        buffer.putBytes(builder.payloadOffset(), Frames.hex("deadbeef"));
        assertThat(pds.clearPsnOffset()).isEqualTo(-1);
        assertPacketIs("""
      4502005c 00004000 4011b68b c0000201 c0000202 c00112b9 00480000 118cffff 00010000 00010000
      010b0001 00000007 00020003 00000000 00001000 00000009 00000000 00000055 00000000 00000000 00000004
      deadbeef aaddd4ff""");
    }

    @Test
    void itsAcknowledgement() {
        Envelope back =
                new Envelope().ipv4(0xC000_0202, 0xC000_0201).sourcePort(0xC001).trafficClass(TrafficClass.of(46, 0));
        builder.uet(buffer, 0, back, Pds.ACK_CC, Ses.RESPONSE, 0, true);
        builder.pds(new PdsAck())
                .cumulativePsn(0x10000)
                .sourcePdc(0x21)
                .destinationPdc(1)
                .maxPsnRange(8)
                .sackBitmap(1)
                .serviceTime(8)
                .receivedBytes(1);
        builder.ses(new SesResponse())
                .returnCode(ReturnCode.OK)
                .messageId(1)
                .jobId(7)
                .modifiedLength(4);
        assertPacketIs("""
      45b8004c 00004000 4011b5e5 c0000202 c0000201 c00112b9 00380000
      42000000 00010000 00210001 00080000 00000000 00000001 00080000 00010000
      00010001 00000007 00000004 c40d2374""");
    }

    @Test
    void overIpv6TheCrcStartsAtTheSourceAndLeavesOutTheUdpChecksum() {
        builder.uet(buffer, 0, Frames.ipv6(), Pds.UUD_REQUEST, Ses.SMALL_REQUEST, 9, true);
        int length = builder.finish();
        CRC32C plain = new CRC32C();
        plain.update(buffer.byteArray(), 22, length - 26);
        assertThat(buffer.getInt(length - 4, BIG_ENDIAN)).isEqualTo((int) plain.getValue());
        for (int at = 0; at < length; at++) {
            byte[] changed = Frames.bytes(buffer, 0, length);
            changed[at]++;
            assertThat(crc.verify(new UnsafeBuffer(changed), 0, builder.layout()))
                    .as("byte %d", at)
                    .isEqualTo(at < 22 || at == 60 || at == 61);
        }
    }

    @Test
    void headersThatNoCaptureHasPutTheirFieldsInPlace() {
        byte[] bytes = new byte[24 + 20 + 16 + 32];
        Frames.view(new SesRendezvous(), bytes, 0)
                .eagerLength(1)
                .generation(2)
                .pidOnFep(0x345)
                .resourceIndex(0x678)
                .readOffset(9)
                .readMemoryKey(10);
        Frames.view(new SesDataResponse(), bytes, 24)
                .opcode(SesDataResponse.RESPONSE_WITH_DATA)
                .returnCode(ReturnCode.OK)
                .messageId(3)
                .jobId(4)
                .readRequestMessageId(5)
                .payloadLength(0x1000)
                .modifiedLength(6)
                .messageOffset(7);
        Frames.view(new PdsControl(), bytes, 44)
                .type(Pds.CONTROL)
                .controlType(PdsControl.CREDIT)
                .credit(0x123456);
        Frames.view(new PdsAck(), bytes, 60)
                .type(Pds.ACK_CC)
                .ccType(PdsAck.CC_CREDIT)
                .credit(0xABCDEF)
                .outOfOrderCount(2);
        assertThat(bytes).isEqualTo(Frames.hex("""
      00000001 02345678 0000000000000009 000000000000000a
      02010003 00000004 00051000 00000006 00000007
      5b800000 00000000 00000000 12345600
      40000000 00000000 00000000 10000000 0000000000000000 abcdef00 00000002"""));
        assertThat(Pds.nextHeader(new UnsafeBuffer(bytes), 44)).isEqualTo(Ses.NONE);
    }

    @Test
    void aViewNeedsRoomForItsType() {
        buffer.putByte(0, (byte) (Pds.ACK_CCX << 3));
        assertThat(new PdsAck().wrap(buffer, 0, 39)).isFalse();
        assertThat(new PdsAck().wrap(buffer, 0, 40)).isTrue();
    }

    private void assertPacketIs(String hex) {
        assertThat(Frames.bytes(buffer, Ethernet.LENGTH, builder.finish() - Ethernet.LENGTH))
                .isEqualTo(Frames.hex(hex));
        assertThat(crc.verify(buffer, 0, builder.layout())).isTrue();
    }

    private static BigInteger value(byte[] frame, String layer, String field) {
        if (layer.equals("frame")) {
            return BigInteger.valueOf(frame.length);
        }
        String accessor = ACCESSORS.getOrDefault(
                field,
                Pattern.compile("_(.)")
                        .matcher(field)
                        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT)));
        BigInteger value = Fields.get(header(frame, layer), accessor);
        return SIGNED.contains(accessor) ? value.and(BigInteger.valueOf(0xFFFF)) : value;
    }

    private static Header header(byte[] frame, String layer) {
        FrameLayout layout = Frames.layout(frame);
        assertThat(layout.transport()).isEqualTo(Transport.UET);
        int type = Pds.type(new UnsafeBuffer(frame), layout.rdmaOffset());
        int form = Pds.nextHeader(new UnsafeBuffer(frame), layout.rdmaOffset());
        int ses = layout.rdmaOffset() + Pds.length(type);
        if (layer.equals("atomic")) {
            assertThat(Ses.hasAtomic(
                            Frames.view(new SesSmallRequest(), frame, ses).opcode()))
                    .isTrue();
        }
        return switch (layer) {
            case "udp" -> Frames.view(new Udp(), frame, layout.transportOffset());
            case "pds" -> Frames.view(pdsView(type), frame, layout.rdmaOffset());
            case "ses" -> Frames.view(sesView(form), frame, ses);
            default -> Frames.view(new SesAtomic(), frame, ses + Ses.length(form));
        };
    }

    private static Header pdsView(int type) {
        return switch (type) {
            case Pds.ACK, Pds.ACK_CC, Pds.ACK_CCX -> new PdsAck();
            case Pds.NACK, Pds.NACK_CCX -> new PdsNack();
            case Pds.CONTROL -> new PdsControl();
            case Pds.RUDI_REQUEST, Pds.RUDI_RESPONSE -> new PdsRudi();
            default -> Pds.isRequest(type) ? new PdsRequest() : new PdsUud();
        };
    }

    private static Header sesView(int form) {
        return switch (form) {
            case Ses.SMALL_REQUEST -> new SesSmallRequest();
            case Ses.MEDIUM_REQUEST -> new SesMediumRequest();
            case Ses.STANDARD_REQUEST -> new SesStandardRequest();
            case Ses.RESPONSE -> new SesResponse();
            case Ses.DATA_RESPONSE -> new SesDataResponse();
            default -> new SesSmallDataResponse();
        };
    }
}
