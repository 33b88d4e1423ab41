package io.sluice.live.journal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Locale;

/** What was not recorded because the disk fell behind. The times are the engine's. */
public record Gap(long fromPs, long toPs, long frames, long decisions) {
    static final int BYTES = 4 * Long.BYTES;

    /** Makes no object, since the engine's thread calls it. */
    static Block encode(Block block, long fromPs, long toPs, long frames, long decisions) {
        block.buffer().putLong(Block.HEADER_BYTES, fromPs, LITTLE_ENDIAN);
        block.buffer().putLong(Block.HEADER_BYTES + Long.BYTES, toPs, LITTLE_ENDIAN);
        block.buffer().putLong(Block.HEADER_BYTES + 2 * Long.BYTES, frames, LITTLE_ENDIAN);
        block.buffer().putLong(Block.HEADER_BYTES + 3 * Long.BYTES, decisions, LITTLE_ENDIAN);
        return block.describe(Block.GAP, 0, Block.HEADER_BYTES + BYTES);
    }

    static Gap decode(Block block) {
        ByteBuffer in = block.bytes(Block.HEADER_BYTES, block.length()).slice().order(LITTLE_ENDIAN);
        return new Gap(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }

    /** Such as "1,200 frames and 1,310 decisions". */
    public String losses() {
        return String.format(Locale.ROOT, "%,d frames and %,d decisions", frames, decisions);
    }
}
