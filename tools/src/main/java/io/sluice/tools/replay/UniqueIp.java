package io.sluice.tools.replay;

import io.sluice.codec.field.Dissection;
import io.sluice.codec.field.Layer;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.engine.frame.FramePool;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Gives each pass flows of its own, as tcpreplay does: the last 32 bits of the higher address go up by a step, and those
 * of the lower go down. So both directions still belong together. Checksums and CRCs stay as good or bad as they were.
 */
final class UniqueIp {
    private static final int LAST_WORD_OFFSET = 12;

    private final UnsafeBuffer copy = new UnsafeBuffer(new byte[FramePool.MAX_FRAME_BYTES]);
    private final Dissection frame = new Dissection();

    /** Points the cue at a changed copy of its frame. */
    void apply(Cue cue, long step) {
        copy.putBytes(0, cue.buffer, cue.offset, cue.length);
        cue.buffer = copy;
        cue.offset = 0;
        frame.dissect(copy, 0, cue.length, cue.wireLength);
        for (int index = 1; index < frame.count(); index++) {
            if (frame.layer(index) == Layer.IPV4) {
                spread(index, Ipv4.SOURCE_OFFSET, Ipv4.DESTINATION_OFFSET, step);
                return;
            }
            if (frame.layer(index) == Layer.IPV6) {
                spread(index, Ipv6.SOURCE_OFFSET + LAST_WORD_OFFSET, Ipv6.DESTINATION_OFFSET + LAST_WORD_OFFSET, step);
                return;
            }
        }
    }

    private void spread(int layer, int sourceOffset, int destinationOffset, long step) {
        int source = frame.start(layer) + sourceOffset;
        int destination = frame.start(layer) + destinationOffset;
        if (destination + Integer.BYTES <= frame.limit(layer)) {
            long sourceStep = word(destination) > word(source) ? -step : step;
            frame.checksums().remember(false);
            add(source, sourceStep);
            add(destination, -sourceStep);
            frame.checksums().restore();
        }
    }

    private long word(int at) {
        return Integer.toUnsignedLong(copy.getInt(at, ByteOrder.BIG_ENDIAN));
    }

    /** A carry goes round, as in an Internet checksum. */
    private void add(int at, long step) {
        long sum = word(at) + step;
        copy.putInt(at, (int) (sum + (sum >> Integer.SIZE)), ByteOrder.BIG_ENDIAN);
    }
}
