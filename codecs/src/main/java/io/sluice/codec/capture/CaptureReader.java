package io.sluice.codec.capture;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.agrona.MutableDirectBuffer;

/**
 * Reads a pcap or pcapng stream frame by frame, in constant memory and without allocating per frame. The accessors
 * describe the frame that {@link #next} last found, whose bytes are valid, and may be changed, until the next call.
 */
public abstract sealed class CaptureReader implements Closeable permits PcapReader, PcapngReader {
    /** The longest record or block that holds a frame or describes an interface. Other blocks have no limit. */
    public static final int MAX_RECORD_LENGTH = 16 << 20;

    /** The time of a frame that has none, as in pcapng's simple packet block. */
    public static final long NO_TIME = Long.MIN_VALUE;

    private static final int GZIP_MAGIC = 0x8B1F;
    private static final int ZSTD_MAGIC = 0xFD2F_B528;

    final CaptureInput input;

    private int recordLength;
    private int frameAt;
    private int storedLength;
    private int wireLength;
    private long timeNs;
    private long frameNumber;

    CaptureReader(CaptureInput input) {
        this.input = input;
    }

    public static CaptureReader open(Path file) throws IOException {
        return open(Files.newInputStream(file), file.toString());
    }

    /**
     * Takes over a stream, which need not be buffered, and closes it if it holds no capture.
     *
     * @param source what messages call the stream
     * @throws CaptureException if it is neither pcap nor pcapng
     */
    public static CaptureReader open(InputStream stream, String source) throws IOException {
        CaptureInput input = new CaptureInput(stream, source);
        try {
            return recognise(input);
        } catch (IOException e) {
            input.close();
            throw e;
        }
    }

    /**
     * Moves to the next frame; false at the end.
     *
     * @throws TruncatedCaptureException if the stream ends inside a record
     * @throws CaptureException if it is damaged
     */
    public final boolean next() throws IOException {
        input.advance(recordLength);
        recordLength = 0;
        return readFrame();
    }

    public final MutableDirectBuffer buffer() {
        return input.buffer();
    }

    /** Where the frame starts in {@link #buffer}. */
    public final int offset() {
        return input.start() + frameAt;
    }

    public final int storedLength() {
        return storedLength;
    }

    /** Never less than the stored length. */
    public final int wireLength() {
        return wireLength;
    }

    /** Nanoseconds since 1970, or {@link #NO_TIME}. */
    public final long timeNs() {
        return timeNs;
    }

    /** Counts from 1. */
    public final long frameNumber() {
        return frameNumber;
    }

    /** Where the frame's record starts in the stream. */
    public final long fileOffset() {
        return input.fileOffset();
    }

    public abstract CaptureInterface captureInterface();

    public Direction direction() {
        return Direction.UNKNOWN;
    }

    /** The frame's comments. This allocates. */
    public List<String> comments() {
        return List.of();
    }

    @Override
    public final void close() throws IOException {
        input.close();
    }

    /** Finds the next frame and reports it to {@link #found}, leaving the input at the start of its record. */
    abstract boolean readFrame() throws IOException;

    final void found(int recordLength, int frameAt, int storedLength, int wireLength, long timeNs) {
        this.recordLength = recordLength;
        this.frameAt = frameAt;
        this.storedLength = storedLength;
        this.wireLength = Math.max(wireLength, storedLength);
        this.timeNs = timeNs;
        frameNumber++;
    }

    private static CaptureReader recognise(CaptureInput input) throws IOException {
        if (!input.fill(Integer.BYTES)) {
            throw input.damaged(input.fill(1) ? "too short to be a capture" : "empty, so not a capture");
        }
        int magic = input.i32(0);
        if (magic == Pcapng.SECTION_HEADER) {
            return new PcapngReader(input);
        }
        if (Pcap.isMagic(magic) || Pcap.isMagic(Integer.reverseBytes(magic))) {
            return new PcapReader(input);
        }
        if (input.u16(0) == GZIP_MAGIC || magic == ZSTD_MAGIC) {
            throw input.damaged("compressed with " + (magic == ZSTD_MAGIC ? "zstd" : "gzip") + "; decompress it first");
        }
        throw input.damaged("not a pcap or pcapng capture");
    }
}
