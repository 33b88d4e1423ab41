package io.sluice.engine.switching;

import io.sluice.engine.frame.Account;
import io.sluice.engine.frame.Frame;
import io.sluice.engine.frame.FramePool;
import io.sluice.engine.frame.FrameQueue;
import io.sluice.engine.frame.FrameSnapshot;
import io.sluice.engine.frame.Headers;
import io.sluice.engine.frame.Integrity;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** The bytes of a switch's state: numbers as zigzag varints, and frames with their charges. */
final class SwitchSnapshot implements FrameSnapshot {
    /** Changes with any change to what the classes of the engine save. */
    static final int VERSION = 1;

    private static final Integrity[] VERDICTS = Integrity.values();
    private static final int UNCHARGED = 0;
    private static final int LOSSY = 1;
    private static final int LOSSLESS = 2;

    private final DirectBuffer buffer;
    private final Port[] ports;
    private final Account lossy;
    private final boolean headersOnly;
    private final @Nullable FramePool restoreInto;

    /** The first copy restored of each flooded frame, which the others join. */
    private final Map<Long, Frame> charged = new HashMap<>();

    private int position;

    /**
     * Starts at an offset of the buffer.
     *
     * @param restoreInto null to save
     */
    SwitchSnapshot(
            DirectBuffer buffer,
            int offset,
            Port[] ports,
            Account lossy,
            boolean headersOnly,
            @Nullable FramePool restoreInto) {
        this.buffer = buffer;
        this.ports = ports;
        this.lossy = lossy;
        this.headersOnly = headersOnly;
        this.restoreInto = restoreInto;
        position = offset;
    }

    int position() {
        return position;
    }

    @Override
    public boolean isRestoring() {
        return restoreInto != null;
    }

    @Override
    public long of(long value) {
        if (isRestoring()) {
            return read();
        }
        long left = (value << 1) ^ (value >> 63);
        for (; (left & ~0x7FL) != 0; left >>>= 7) {
            writable().putByte(position++, (byte) (left | 0x80));
        }
        writable().putByte(position++, (byte) left);
        return value;
    }

    @Override
    public int count(int value) {
        int count = of(value);
        if (isRestoring() && (count < 0 || count > buffer.capacity() - position)) {
            throw new IllegalArgumentException("the snapshot has an impossible count of " + count);
        }
        return count;
    }

    @Override
    public void of(FrameQueue queue) {
        int size = count(queue.size());
        for (int i = 0; i < size; i++) {
            // Saving takes each frame round the queue once, which leaves the queue as it was.
            queue.add(restoreInto == null ? save(Objects.requireNonNull(queue.poll())) : restore(restoreInto));
        }
    }

    private Frame save(Frame frame) {
        int length = of(headersOnly ? Headers.length(frame) : frame.length());
        writable().putBytes(position, frame.buffer(), frame.offset(), length);
        position += length;
        transferDetails(frame);
        of(!frame.isCharged() ? UNCHARGED : frame.isChargedTo(lossy) ? LOSSY : LOSSLESS);
        of(frame.isCharged() ? frame.chargedBytes() : 0);
        return frame;
    }

    private Frame restore(FramePool pool) {
        int length = of(0);
        Frame frame = pool.allocate(length);
        if (frame == null) {
            throw new IllegalArgumentException("no memory for a frame of " + length + " bytes in the snapshot");
        }
        frame.buffer().putBytes(frame.offset(), buffer, position, length);
        position += length;
        transferDetails(frame);
        int charge = of(0);
        int bytes = of(0);
        Frame first = charge == LOSSLESS ? charged.putIfAbsent(frame.id(), frame) : null;
        if (first != null) {
            first.shareCharge(frame);
        } else if (charge != UNCHARGED) {
            frame.charge(
                    charge == LOSSY ? lossy : ports[frame.ingressPort()].flowControl.account(frame.priority()), bytes);
        }
        return frame;
    }

    private void transferDetails(Frame frame) {
        frame.wireLength(of(frame.wireLength()));
        frame.id(of(frame.id()));
        frame.integrity(of(frame.integrity(), VERDICTS));
        frame.priority(of(frame.priority()));
        frame.ingressPort(of(frame.ingressPort()));
    }

    private long read() {
        long zigzag = 0;
        for (int shift = 0, next = 0x80; (next & 0x80) != 0; shift += 7) {
            next = buffer.getByte(position++);
            zigzag |= (next & 0x7FL) << shift;
        }
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private MutableDirectBuffer writable() {
        return (MutableDirectBuffer) buffer;
    }
}
