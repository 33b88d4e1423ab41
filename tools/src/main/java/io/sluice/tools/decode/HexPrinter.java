package io.sluice.tools.decode;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.TextBuffer;

/** {@code -x}: a frame's bytes after its other text, in the form that {@code text2pcap} reads. */
final class HexPrinter implements Printer {
    private static final int ROW = 16;

    private final Printer text;

    HexPrinter(Printer text) {
        this.text = text;
    }

    @Override
    public void print(Dissection frame, TextBuffer out) {
        text.print(frame, out);
        int length = frame.storedLength();
        for (int row = 0; row < length; row += ROW) {
            out.hex(row, length > 0x1_0000 ? 6 : 4).put("  ");
            for (int i = row; i < row + ROW; i++) {
                (i < length ? out.hex(frame.buffer().getByte(frame.offset() + i), 2) : out.put("  ")).put(' ');
            }
            out.put("  ");
            for (int i = row; i < Math.min(row + ROW, length); i++) {
                byte value = frame.buffer().getByte(frame.offset() + i);
                out.put(value >= ' ' && value < 0x7F ? (char) value : '.');
            }
            out.put('\n');
        }
        out.put('\n');
    }
}
