package io.sluice.tools.capture;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.LinkType;
import io.sluice.codec.capture.PcapWriter;
import io.sluice.codec.capture.TimeResolution;
import io.sluice.codec.ethernet.Ethernet;
import io.sluice.codec.field.Dissection;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Opcode;
import io.sluice.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;

/** Frames of kinds that no shared capture holds. They are bytes, so that tshark's reading of them proves something. */
public final class Samples {
    public static final long TIME_NS = 1_700_000_000_123_456_789L;

    private static final String MACS = "020000000002 020000000001 ";
    private static final String V6 = "20010db8000000000000000000000001 20010db8000000000000000000000002 ";

    private Samples() {}

    /** A WRITE Only from 192.0.2.1 to 192.0.2.2, with a good ICRC. */
    public static byte[] write(int payloadLength) {
        Envelope envelope = new Envelope()
                .macs(0x0200_0000_0001L, 0x0200_0000_0002L)
                .ip(IpAddress.parse("192.0.2.1"), IpAddress.parse("192.0.2.2"));
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[payloadLength + 128]);
        FrameBuilder builder = new FrameBuilder();
        builder.roce(buffer, 0, envelope, Opcode.RC | Opcode.WRITE_ONLY, payloadLength)
                .destinationQp(17)
                .psn(5);
        builder.reth().virtualAddress(-16).remoteKey(42).dmaLength(payloadLength);
        buffer.setMemory(builder.payloadOffset(), payloadLength, (byte) 0x5A);
        int length = builder.finish();
        return Arrays.copyOf(buffer.byteArray(), length);
    }

    /** That WRITE inside each kind of tunnel. Outer checksums are left wrong. */
    public static List<byte[]> mirrored() {
        String frame = HexFormat.of().formatHex(write(32));
        String packet = frame.substring(2 * Ethernet.LENGTH);
        return List.of(
                ipv4(47, "000088be" + frame),
                ipv4(47, "100088be 00000007 1064a801 00012345" + frame),
                ipv4(47, "100022eb 00000007 2064a801 00001000 000000de" + frame),
                ipv4(47, "000022eb 2064a801 00001000 00000001 0c00000100000002" + frame),
                ipv4(47, "b0006558 00000000 0000002a 00000009" + frame),
                ipv4(47, "20000800 0000002a" + packet),
                ipv4(4, packet),
                udp(4789, "08000000 00006400" + frame));
    }

    public static List<byte[]> frames() {
        List<byte[]> frames = new ArrayList<>(mirrored());
        frames.add(write(64));
        frames.add(hex(
                "0180c2000001 020000000001 8808 0101 0028 0000 0000 0000 ffff 0000 0100 0000 0000" + "00".repeat(26)));
        frames.add(
                hex(MACS + "8100 7064 8100 a0c8 0806 0001 0800 0604 0002 020000000001 c0000201 020000000002 c0000202"));
        frames.add(hex(MACS + "0026 424203" + "00".repeat(43)));
        frames.add(udp(4791, "1700ffff 00000011 80000005 0000002a 01020304 00000000")); // SEND with invalidate.
        frames.add(udp(4791, "1100ffff 80000011 00000005 2e000007 00000000")); // RNR NAK, with FECN.
        frames.add(udp(4791, "1100ffff 00000011 00000005 62000007 00000000")); // NAK.
        frames.add(udp(4791, "1200ffff 00000011 00000005 00000007 fffffffffffffffe 00000000"));
        frames.add(ipv4(1, "03030000 00000000 45000030 00010000 40110000 c0000202 c0000201 d4310035 001c0000"));
        frames.add(
                hex(MACS + "0800 45000024 000100b9 40110000 0a000001 0a000002" + "ab".repeat(16))); // A later fragment.
        frames.add(hex(MACS + "86dd 6b912345 0028 2b 40" + V6
                + "1102 0201 00000000 20010db8000000000000000000000003 d4310009 00100000 0102030405060708"));
        frames.add(
                hex(
                        MACS
                                + "86dd 60000000 0008 3a 40 00000000000000000000ffff0a000001 20010000000000010000000000010001 80000000 00070009"));
        return frames;
    }

    public static byte[] udp(int port, String payload) {
        return ipv4(17, "d431 %04x %04x 0000".formatted(port, 8 + hex(payload).length) + payload);
    }

    public static byte[] ipv4(int protocol, String payload) {
        return hex(MACS
                + "0800 456a %04x 0001 4000 40 %02x 0000 0a000001 0a000002"
                        .formatted(20 + hex(payload).length, protocol)
                + payload);
    }

    public static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    public static Dissection dissect(byte[] frame) {
        Dissection dissection = new Dissection();
        dissection.stamp(1, TIME_NS);
        dissection.dissect(new UnsafeBuffer(frame), 0, frame.length, frame.length);
        return dissection;
    }

    /** Saves frames as pcap with nanoseconds, a microsecond and a nanosecond apart. */
    public static Path save(Path file, int linkType, List<byte[]> frames) throws IOException {
        try (PcapWriter writer = new PcapWriter(Files.newOutputStream(file), linkType, TimeResolution.NANOSECONDS)) {
            for (int i = 0; i < frames.size(); i++) {
                byte[] frame = frames.get(i);
                writer.write(TIME_NS + i * 1001L, new UnsafeBuffer(frame), 0, frame.length, frame.length);
            }
        }
        return file;
    }

    public static Path save(Path file, List<byte[]> frames) throws IOException {
        return save(file, LinkType.ETHERNET, frames);
    }

    public static List<byte[]> read(Path capture) throws IOException {
        List<byte[]> frames = new ArrayList<>();
        try (CaptureSource source = CaptureSource.open(capture.toString());
                CaptureReader reader = source.reader()) {
            while (reader.next()) {
                byte[] frame = new byte[reader.storedLength()];
                reader.buffer().getBytes(reader.offset(), frame);
                frames.add(frame);
            }
        }
        return frames;
    }

    /** Every shared capture under a folder. */
    public static List<Path> shared(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Needs.shared(folder))) {
            return files.filter(file -> file.toString().matches(".*\\.(pcap|pcapng|erf|gz)"))
                    .sorted()
                    .toList();
        }
    }
}
