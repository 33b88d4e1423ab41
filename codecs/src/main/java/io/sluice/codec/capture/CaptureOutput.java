package io.sluice.codec.capture;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import org.agrona.DirectBuffer;
import org.agrona.ExpandableArrayBuffer;

/** Gathers little-endian records, and hands only whole ones to the stream. */
final class CaptureOutput {
    /** The longest frame that Wireshark and libpcap accept. */
    static final int SNAP_LENGTH = 262_144;

    private static final int DRAIN_BYTES = 1 << 16;

    private final OutputStream stream;
    private final ExpandableArrayBuffer buffer = new ExpandableArrayBuffer(2 * DRAIN_BYTES);
    private int position;

    CaptureOutput(OutputStream stream) {
        this.stream = stream;
    }

    /** Refuses a frame before any of its record is written, so that the file stays sound. */
    static void checkFrame(DirectBuffer frame, int offset, int storedLength, int wireLength) {
        if (storedLength < 0 || storedLength > Math.min(wireLength, SNAP_LENGTH)) {
            throw new IllegalArgumentException("cannot store " + storedLength + " bytes of a frame of " + wireLength
                    + "; a capture holds at most " + SNAP_LENGTH);
        }
        frame.boundsCheck(offset, storedLength);
    }

    static long checkTime(long timeNs) {
        if (timeNs < 0 && timeNs != CaptureReader.NO_TIME) {
            throw new IllegalArgumentException("a capture cannot hold a time before 1970: " + timeNs + " ns");
        }
        return Math.max(timeNs, 0);
    }

    CaptureOutput put16(int value) {
        buffer.putShort(position, (short) value, LITTLE_ENDIAN);
        position += Short.BYTES;
        return this;
    }

    CaptureOutput put32(int value) {
        buffer.putInt(position, value, LITTLE_ENDIAN);
        position += Integer.BYTES;
        return this;
    }

    CaptureOutput put(byte[] bytes) {
        buffer.putBytes(position, bytes);
        position += bytes.length;
        return this;
    }

    CaptureOutput put(DirectBuffer source, int offset, int length) {
        buffer.putBytes(position, source, offset, length);
        position += length;
        return this;
    }

    /** Adds zeros up to a multiple of four bytes. */
    CaptureOutput pad() {
        buffer.putInt(position, 0);
        position = Pcapng.padded(position);
        return this;
    }

    int position() {
        return position;
    }

    void set32(int at, int value) {
        buffer.putInt(at, value, LITTLE_ENDIAN);
    }

    void endRecord() throws IOException {
        if (position >= DRAIN_BYTES) {
            drain();
        }
    }

    void flush() throws IOException {
        drain();
        stream.flush();
    }

    void close() throws IOException {
        try (stream) {
            drain();
        }
    }

    private void drain() throws IOException {
        int length = position;
        // After a failed write, closing must not write the same bytes again.
        position = 0;
        if (length > 0) {
            stream.write(buffer.byteArray(), 0, length);
        }
    }
}
