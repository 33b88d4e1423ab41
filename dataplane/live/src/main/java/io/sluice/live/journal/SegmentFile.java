package io.sluice.live.journal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Finds the sound blocks in a segment's file. Chronicle puts a 32-bit length before each record, at a multiple of four
 * bytes, with one bit for a record that is being written and one for its own metadata.
 *
 * <p>Chronicle's reader is not used. It loads native code, maps the file, makes objects of the classes that the file
 * names, and cannot pass a damaged length; none of that suits a file from elsewhere.
 */
final class SegmentFile implements Closeable {
    static final long NOWHERE = -1;

    private static final int METADATA = 1 << 30;
    private static final int PREFIX_BYTES = Integer.BYTES;
    private static final int WINDOW_BYTES = 64 << 10;

    /** Bounds the checksums that a file full of false headers can cost. */
    private static final int MOST_FALSE_HEADERS = 1_000;

    private final FileChannel channel;
    private final Block block;
    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES).order(LITTLE_ENDIAN);
    private long blockAt;
    private long end;
    private long damageAt = NOWHERE;
    private int falseHeaders;

    SegmentFile(Path file, Block block) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException("it is not a file");
        }
        channel = FileChannel.open(file);
        this.block = block;
    }

    /** Reads the next sound block; false if there is none. */
    boolean next() throws IOException {
        damageAt = NOWHERE;
        long at = end;
        while (!read(at + PREFIX_BYTES)) {
            int prefix = prefix(at);
            if (prefix <= METADATA || prefix - METADATA > Block.MOST_BYTES) {
                damageAt = prefix > 0 ? at + PREFIX_BYTES : NOWHERE;
                return recover(at + PREFIX_BYTES);
            }
            at = aligned(at + PREFIX_BYTES + prefix - METADATA);
        }
        return true;
    }

    /** Where the block starts. */
    long blockAt() {
        return blockAt;
    }

    /** Where the last sound block ends; 0 before the first. */
    long end() {
        return end;
    }

    /** Where the last {@link #next} passed a finished record that is not sound, or {@link #NOWHERE}. */
    long damageAt() {
        return damageAt;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private boolean recover(long expectedAt) throws IOException {
        long found = search(end);
        if (found == NOWHERE) {
            return false;
        }
        // A running switch may have finished the expected block in the meantime.
        if (read(expectedAt)) {
            damageAt = NOWHERE;
            return true;
        }
        return read(found);
    }

    private long search(long from) throws IOException {
        for (long start = from; fill(window.clear(), start) || window.position() > 0; start += WINDOW_BYTES) {
            for (int i = 0; i + Integer.BYTES <= window.position(); i += Integer.BYTES) {
                if (window.getInt(i) == Block.MAGIC) {
                    if (read(start + i)) {
                        return start + i;
                    }
                    if (++falseHeaders > MOST_FALSE_HEADERS) {
                        return NOWHERE;
                    }
                }
            }
        }
        return NOWHERE;
    }

    private boolean read(long at) throws IOException {
        boolean sound = fill(block.bytes(0, Block.HEADER_BYTES), at)
                && block.hasHeader()
                && fill(block.bytes(Block.HEADER_BYTES, block.length()), at + Block.HEADER_BYTES)
                && block.isSound();
        if (sound) {
            blockAt = at;
            end = aligned(at + block.length());
        }
        return sound;
    }

    private int prefix(long at) throws IOException {
        return fill(window.clear().limit(PREFIX_BYTES), at) ? window.getInt(0) : 0;
    }

    private boolean fill(ByteBuffer into, long from) throws IOException {
        for (long at = from; into.hasRemaining(); ) {
            int count = channel.read(into, at);
            if (count < 0) {
                return false;
            }
            at += count;
        }
        return true;
    }

    private static long aligned(long offset) {
        return (offset + PREFIX_BYTES - 1) & -PREFIX_BYTES;
    }
}
