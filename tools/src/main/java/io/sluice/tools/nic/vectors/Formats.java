package io.sluice.tools.nic.vectors;

import io.sluice.codec.capture.PcapWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.agrona.concurrent.UnsafeBuffer;

/** Frames and memory as the contents of files. */
final class Formats {
    private static final HexFormat HEX = HexFormat.of();
    private static final HexFormat SPACED = HexFormat.ofDelimiter(" ");
    private static final int LANES_PER_DIGIT = 4;
    private static final int MEMORY_BYTES_PER_LINE = 16;

    private Formats() {}

    static byte[] pcap(List<Vector.Timed> frames) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PcapWriter writer = new PcapWriter(bytes)) {
            for (Vector.Timed frame : frames) {
                int length = frame.bytes().length;
                writer.write(frame.timeNs(), new UnsafeBuffer(frame.bytes()), 0, length, length);
            }
        }
        return bytes.toByteArray();
    }

    /** A frame on each line, first byte first. */
    static String hexLines(List<byte[]> frames) {
        return frames.stream().map(frame -> HEX.formatHex(frame) + "\n").collect(Collectors.joining());
    }

    /** A beat on each line, as {@code tlast_tkeep_tdata}. A frame's first byte is in the lowest lane. */
    static String busWords(List<byte[]> frames, int widthBits) {
        int lanes = widthBits / Byte.SIZE;
        StringBuilder text = new StringBuilder();
        for (byte[] frame : frames) {
            for (int at = 0; at < frame.length; at += lanes) {
                int used = Math.min(lanes, frame.length - at);
                text.append(at + used == frame.length ? "1_" : "0_");
                for (int digit = Math.ceilDiv(lanes, LANES_PER_DIGIT) - 1; digit >= 0; digit--) {
                    int kept = Math.clamp(used - (long) digit * LANES_PER_DIGIT, 0, LANES_PER_DIGIT);
                    text.append(HEX.toLowHexDigit((1 << kept) - 1));
                }
                text.append('_');
                for (int lane = lanes - 1; lane >= 0; lane--) {
                    HEX.toHexDigits(text, lane < used ? frame[at + lane] : 0);
                }
                text.append('\n');
            }
        }
        return text.toString();
    }

    /** For an array of bytes. */
    static String memory(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < bytes.length; at += MEMORY_BYTES_PER_LINE) {
            SPACED.formatHex(text, bytes, at, Math.min(bytes.length, at + MEMORY_BYTES_PER_LINE))
                    .append('\n');
        }
        return text.toString();
    }
}
