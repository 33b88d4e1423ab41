package io.sluice.codec.roce;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sluice.codec.ChecksumFeed;
import java.util.zip.CRC32;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * CRC-32 from any state of its register. The JDK's is the faster on long runs, but goes a byte at a time wherever its input
 * is not whole aligned blocks, so headers and edges go by tables here, eight bytes at a step. Not thread-safe.
 */
final class RunningCrc {
    private static final int POLYNOMIAL = 0xEDB8_8320;
    private static final int BLOCK = 16;
    private static final int LONG_RUN = 96;

    /** Row n gives the effect of a byte that n more follow. */
    private static final int[] TABLE = table();

    private final CRC32 crc = new CRC32();
    private final ChecksumFeed feed = new ChecksumFeed();
    private final UnsafeBuffer seed = new UnsafeBuffer(new byte[Integer.BYTES]);

    /** The register after eight bytes, the first of them lowest. */
    static int step(int register, long bytes) {
        return lookUp(4, register ^ (int) bytes) ^ lookUp(0, (int) (bytes >>> Integer.SIZE));
    }

    /** The register after a few bytes. */
    static int runShort(int before, DirectBuffer buffer, int from, int to) {
        int register = before;
        int at = from;
        for (; to - at >= Long.BYTES; at += Long.BYTES) {
            register = step(register, buffer.getLong(at, LITTLE_ENDIAN));
        }
        if (to - at >= Integer.BYTES) {
            register = lookUp(0, register ^ buffer.getInt(at, LITTLE_ENDIAN));
            at += Integer.BYTES;
        }
        for (; at < to; at++) {
            register = register >>> Byte.SIZE ^ TABLE[(register ^ buffer.getByte(at)) & 0xFF];
        }
        return register;
    }

    /** The register after any number of bytes. */
    int run(int before, DirectBuffer buffer, int from, int to) {
        if (to - from < LONG_RUN) {
            return runShort(before, buffer, from, to);
        }
        int last = from + (-((int) buffer.addressOffset() + from + Integer.BYTES) & (BLOCK - 1));
        int start = last + Integer.BYTES;
        int length = (to - start) & -BLOCK;
        // The JDK's register starts as ones and cannot be set, so the difference rides on the word before the blocks.
        seed.putInt(0, ~runShort(before, buffer, from, last) ^ buffer.getInt(last, LITTLE_ENDIAN), LITTLE_ENDIAN);
        crc.reset();
        crc.update(seed.byteArray(), 0, Integer.BYTES);
        feed.update(crc, buffer, start, length);
        return runShort(~(int) crc.getValue(), buffer, start + length, to);
    }

    private static int lookUp(int row, int word) {
        return TABLE[(row + 3) * 256 + (word & 0xFF)]
                ^ TABLE[(row + 2) * 256 + (word >>> 8 & 0xFF)]
                ^ TABLE[(row + 1) * 256 + (word >>> 16 & 0xFF)]
                ^ TABLE[row * 256 + (word >>> 24)];
    }

    private static int[] table() {
        int[] table = new int[Long.BYTES * 256];
        for (int index = 0; index < table.length; index++) {
            int register = index < 256 ? index : table[index - 256];
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                register = register >>> 1 ^ (-(register & 1) & POLYNOMIAL);
            }
            table[index] = register;
        }
        return table;
    }
}
