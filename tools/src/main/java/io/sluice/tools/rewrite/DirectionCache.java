package io.sluice.tools.rewrite;

import io.sluice.tools.capture.FileProblem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A cache file of tcpprep, which has two bits for each frame, starting from the low end of a byte: 3 from the client, 2
 * from the server, and 0 or 1 for neither.
 *
 * <pre>
 *  0 "tcpprep" 0 | 8 "04" 0 0 | 12 frames:64 | 20 frames per byte:16 | 22 length of comment:16 | 24 comment | frames
 * </pre>
 */
public final class DirectionCache {
    public static final int FROM_SERVER = 2;
    public static final int FROM_CLIENT = 3;

    private static final byte[] START = "tcpprep\u000004\0\0".getBytes(StandardCharsets.US_ASCII);
    private static final int HEADER_LENGTH = 24;
    private static final int FRAMES_PER_BYTE = 4;
    private static final long MOST_FRAMES = 1L << 28;

    private final String name;
    private final long frames;
    private final byte[] directions;

    public DirectionCache(String name) throws IOException {
        this.name = name;
        try (InputStream in = Files.newInputStream(Path.of(name))) {
            ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_LENGTH));
            if (header.limit() < HEADER_LENGTH || !Arrays.equals(Arrays.copyOf(header.array(), START.length), START)) {
                throw new IOException("it is not a tcpprep cache of version 4");
            }
            frames = header.getLong(START.length);
            if (Long.compareUnsigned(frames, MOST_FRAMES) > 0) {
                throw new IOException("it has more than " + MOST_FRAMES + " frames");
            }
            in.readNBytes(header.getChar(HEADER_LENGTH - Short.BYTES));
            directions = in.readNBytes((int) Math.ceilDiv(frames, FRAMES_PER_BYTE));
            if (directions.length < Math.ceilDiv(frames, FRAMES_PER_BYTE)) {
                throw new IOException("it ends early");
            }
        } catch (IOException | InvalidPathException e) {
            throw FileProblem.of("cannot read " + name, e);
        }
    }

    /** The two bits of a frame, counted from 1. */
    public int of(long frameNumber) throws IOException {
        if (frameNumber < 1 || frameNumber > frames) {
            throw new IOException(name + " was made for another capture: it has only " + frames + " frames");
        }
        long index = frameNumber - 1;
        return (directions[(int) (index / FRAMES_PER_BYTE)] >> (2 * (index % FRAMES_PER_BYTE))) & 3;
    }
}
