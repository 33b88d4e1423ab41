package io.sluice.tools.capture;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Prepares zstd data (RFC 8878) for our decoder, which knows no skippable frames and holds a window of its output back
 * until a frame ends. Skippable frames are left out. Where the data is cut short, the last whole block is followed by
 * exactly one window of filler, which pushes out all that came before it and is itself never given out.
 */
final class ZstdBlocks extends InputStream {
    private static final int MAGIC = 0xFD2FB528;
    private static final int SKIPPABLE_MAGIC = 0x184D2A50;
    private static final int SKIPPABLE_MASK = 0xFFFFFFF0;
    private static final int SINGLE_SEGMENT = 0x20;
    private static final int HAS_CHECKSUM = 0x04;
    private static final int BLOCK_HEADER_BYTES = 3;
    private static final int LAST_BLOCK = 1;
    private static final int BLOCK_TYPE = 6;
    private static final int RUN_BLOCK = 2;
    private static final int BLOCK_SIZE_SHIFT = 3;
    private static final int MOST_BLOCK_BYTES = 128 << 10;
    private static final int MOST_WINDOW_BYTES = 8 << 20;

    private final InputStream in;

    /** A frame's header, or a block with any checksum after it. */
    private final ByteBuffer piece = ByteBuffer.allocate(BLOCK_HEADER_BYTES + MOST_BLOCK_BYTES + Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .flip();

    private boolean inFrame;
    private boolean hasChecksum;
    private boolean cut;
    private long windowBytes;

    ZstdBlocks(InputStream in) {
        this.in = in;
    }

    /** Whether zstd data may begin with these four bytes. */
    static boolean isMagic(byte[] bytes) {
        if (bytes.length < Integer.BYTES) {
            return false;
        }
        int magic = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
        return magic == MAGIC || isSkippable(magic);
    }

    /** Whether the data ended early. An exception would make the decoder lose what it has read ahead. */
    boolean isCut() {
        return cut;
    }

    @Override
    public int read() throws IOException {
        return fill() ? piece.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, piece.remaining());
        piece.get(into, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private static boolean isSkippable(int magic) {
        return (magic & SKIPPABLE_MASK) == SKIPPABLE_MAGIC;
    }

    private boolean fill() throws IOException {
        if (!piece.hasRemaining()) {
            piece.clear();
            if (!inFrame) {
                if (cut || !takeFrameHeader()) {
                    cut = true;
                    piece.clear();
                }
            } else if (cut || !takeBlock()) {
                cut = true;
                addFiller();
            }
            piece.flip();
        }
        return piece.hasRemaining();
    }

    /** False if the data ends inside it. What is no frame is passed on for the decoder to complain of. */
    private boolean takeFrameHeader() throws IOException {
        while (take(Integer.BYTES) && isSkippable(piece.getInt(0))) {
            if (!take(Integer.BYTES) || !discard(Integer.toUnsignedLong(piece.getInt(Integer.BYTES)))) {
                return false;
            }
            piece.clear();
        }
        if (piece.position() < Integer.BYTES) {
            return piece.position() == 0;
        }
        return piece.getInt(0) != MAGIC || (take(1) && takeFrameFields());
    }

    private boolean takeFrameFields() throws IOException {
        int flags = piece.get(Integer.BYTES) & 0xFF;
        boolean single = (flags & SINGLE_SEGMENT) != 0;
        int dictionaryBytes = (1 << (flags & 3)) / 2;
        int sizeBytes = flags >> 6 == 0 && !single ? 0 : 1 << (flags >> 6);
        if (!take((single ? 0 : 1) + dictionaryBytes + sizeBytes)) {
            return false;
        }
        inFrame = true;
        hasChecksum = (flags & HAS_CHECKSUM) != 0;
        windowBytes = Math.min(single ? Long.MAX_VALUE : window(piece.get(Integer.BYTES + 1)), content(sizeBytes));
        return true;
    }

    private static long window(byte descriptor) {
        long base = 1L << (10 + ((descriptor & 0xFF) >> 3));
        return base + base / 8 * (descriptor & 7);
    }

    /** The frame's size, from the last bytes of its header. */
    private long content(int sizeBytes) {
        return sizeBytes == 0 ? Long.MAX_VALUE : last(sizeBytes) + (sizeBytes == Short.BYTES ? 256 : 0);
    }

    /** False if the data ends here, leaving the block only if it is whole. */
    private boolean takeBlock() throws IOException {
        if (!take(BLOCK_HEADER_BYTES)) {
            piece.clear();
            return false;
        }
        int header = (int) last(BLOCK_HEADER_BYTES);
        int size = header >> BLOCK_SIZE_SHIFT;
        if (size > MOST_BLOCK_BYTES) {
            throw new IllegalArgumentException("a block claims " + size + " bytes");
        }
        if (!take((header & BLOCK_TYPE) == RUN_BLOCK ? 1 : size)) {
            piece.clear();
            return false;
        }
        int end = piece.position();
        boolean last = (header & LAST_BLOCK) != 0;
        if (last && hasChecksum && !take(Integer.BYTES)) {
            piece.put(0, (byte) (header & ~LAST_BLOCK)).position(end);
            return false;
        }
        inFrame = !last;
        return true;
    }

    private void addFiller() {
        if (windowBytes > 0 && windowBytes <= MOST_WINDOW_BYTES) {
            int size = (int) Math.min(windowBytes, MOST_BLOCK_BYTES);
            // The header's three bytes, and a zero to repeat.
            piece.putInt(size << BLOCK_SIZE_SHIFT | RUN_BLOCK);
            windowBytes -= size;
        }
    }

    /** The little-endian number in the bytes last taken. */
    private long last(int count) {
        long value = 0;
        for (int i = 1; i <= count; i++) {
            value = value << Byte.SIZE | (piece.get(piece.position() - i) & 0xFF);
        }
        return value;
    }

    private boolean take(int count) throws IOException {
        int taken = in.readNBytes(piece.array(), piece.position(), count);
        piece.position(piece.position() + taken);
        return taken == count;
    }

    /** By reading, since a pipe cannot skip. */
    private boolean discard(long count) throws IOException {
        for (long left = count; left > 0; left -= MOST_BLOCK_BYTES) {
            piece.clear();
            if (!take((int) Math.min(left, MOST_BLOCK_BYTES))) {
                return false;
            }
        }
        return true;
    }
}
