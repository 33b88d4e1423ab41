package io.sluice.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.frame.Envelope;
import io.sluice.codec.frame.FrameBuilder;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.roce.Opcode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Frames as byte arrays, and views of them. */
public final class Frames {
    private Frames() {}

    public static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replaceAll("\\s", ""));
    }

    public static byte[] bytes(DirectBuffer buffer, int offset, int length) {
        byte[] bytes = new byte[length];
        buffer.getBytes(offset, bytes);
        return bytes;
    }

    public static List<byte[]> read(Path capture) throws IOException {
        List<byte[]> frames = new ArrayList<>();
        try (CaptureReader reader = CaptureReader.open(capture)) {
            while (reader.next()) {
                frames.add(bytes(reader.buffer(), reader.offset(), reader.storedLength()));
            }
        }
        return frames;
    }

    public static FrameLayout layout(byte[] frame) {
        FrameLayout layout = new FrameLayout();
        layout.parse(new UnsafeBuffer(frame), 0, frame.length, frame.length);
        return layout;
    }

    /** Wraps a header that must fit. */
    public static <H extends Header> H view(H header, byte[] frame, int offset) {
        assertThat(header.wrap(new UnsafeBuffer(frame), offset, frame.length))
                .as("%s fits", header.getClass())
                .isTrue();
        return header;
    }

    /** From 192.0.2.1 to 192.0.2.2. */
    public static Envelope ipv4() {
        return new Envelope()
                .macs(0x0200_0000_0001L, 0x0200_0000_0002L)
                .ip(IpAddress.parse("192.0.2.1"), IpAddress.parse("192.0.2.2"));
    }

    /** From 2001:db8::1 to 2001:db8::2. */
    public static Envelope ipv6() {
        return ipv4().ip(IpAddress.parse("2001:db8::1"), IpAddress.parse("2001:db8::2"));
    }

    public static Envelope grh() {
        return ipv4().grh(IpAddress.parse("fe80::1"), IpAddress.parse("fe80::2"));
    }

    /** A WRITE Only with a payload of this length. */
    public static byte[] write(Envelope envelope, int payloadLength) {
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[payloadLength + 128]);
        FrameBuilder builder = new FrameBuilder();
        builder.roce(buffer, 0, envelope, Opcode.RC | Opcode.WRITE_ONLY, payloadLength)
                .destinationQp(17)
                .psn(5);
        builder.reth().dmaLength(payloadLength);
        for (int i = 0; i < payloadLength; i++) {
            buffer.putByte(builder.payloadOffset() + i, (byte) (i * 7));
        }
        return bytes(buffer, 0, builder.finish());
    }
}
