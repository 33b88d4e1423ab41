package io.sluice.codec.field;

import io.sluice.codec.capture.CaptureInterface;
import io.sluice.codec.capture.CaptureReader;
import io.sluice.codec.capture.LinkType;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The layers of one frame, outermost first, through any tunnels. It is reusable and not thread-safe, and dissecting
 * never throws or allocates. Unlike {@link FrameLayout} it judges nothing: a frame that is cut or
 * faulty is dissected as far as it goes. Positions are indexes in {@link #buffer}.
 */
public final class Dissection {
    /** Layers past this many are left out. */
    public static final int MAX_LAYERS = 256;

    /** The index of a layer that the frame does not have. */
    public static final int ABSENT = -1;

    private final Layer[] layers = new Layer[MAX_LAYERS];
    private final int[] starts = new int[MAX_LAYERS];
    private final int[] ends = new int[MAX_LAYERS];
    private final int[] limits = new int[MAX_LAYERS];
    private final Dissector dissector = new Dissector(this);
    private final Checksums checksums = new Checksums(this);
    private final UnsafeBuffer view = new UnsafeBuffer(new byte[0]);
    private final TextBuffer scratch = new TextBuffer();

    private DirectBuffer buffer = new UnsafeBuffer(new byte[0]);
    private int count;
    private int linkType;
    private boolean declaresFcs;
    private @Nullable CaptureReader reader;
    private long number;
    private long timeNs = CaptureReader.NO_TIME;
    private long firstNs = CaptureReader.NO_TIME;
    private long previousNs;

    /** Dissects a reader's current frame, and takes its number, time, interface and comments. */
    public void dissect(CaptureReader from) {
        stamp(from.frameNumber(), from.timeNs());
        CaptureInterface source = from.captureInterface();
        reader = source.linkType() == LinkType.NONE ? null : from;
        dissect(
                source.linkType(),
                source.hasFcs(),
                from.buffer(),
                from.offset(),
                from.storedLength(),
                from.wireLength());
    }

    /** Dissects an Ethernet frame. */
    public void dissect(DirectBuffer frame, int offset, int storedLength, int wireLength) {
        dissect(LinkType.ETHERNET, false, frame, offset, storedLength, wireLength);
    }

    /**
     * Dissects a frame of a {@link LinkType}, whose stored bytes must lie in the buffer.
     *
     * @param hasFcs whether it is known to end with an FCS; otherwise only a correct one is taken for one
     */
    public void dissect(int link, boolean hasFcs, DirectBuffer frame, int offset, int storedLength, int wireLength) {
        buffer = frame;
        linkType = link;
        declaresFcs = hasFcs;
        count = 0;
        // A false wire length must not overflow an index.
        int wire = Math.min(Math.max(wireLength, storedLength), Integer.MAX_VALUE - offset);
        add(Layer.FRAME, offset, offset + wire, offset + storedLength);
        dissector.frame(link, offset, offset + wire, offset + storedLength);
    }

    /** Gives the frame a number and a time. Relative times count from earlier calls. */
    public void stamp(long frameNumber, long frameTimeNs) {
        if (firstNs == CaptureReader.NO_TIME) {
            firstNs = frameTimeNs;
            previousNs = frameTimeNs;
        } else if (timeNs != CaptureReader.NO_TIME) {
            previousNs = timeNs;
        }
        number = frameNumber;
        timeNs = frameTimeNs;
    }

    public DirectBuffer buffer() {
        return buffer;
    }

    public int offset() {
        return starts[0];
    }

    public int storedLength() {
        return limits[0] - starts[0];
    }

    public int wireLength() {
        return ends[0] - starts[0];
    }

    public int linkType() {
        return linkType;
    }

    public long number() {
        return number;
    }

    /** Nanoseconds since 1970, or {@link CaptureReader#NO_TIME}. */
    public long timeNs() {
        return timeNs;
    }

    /** The number of layers, of which the first is {@link Layer#FRAME}. */
    public int count() {
        return count;
    }

    public Layer layer(int index) {
        return layers[index];
    }

    public int start(int index) {
        return starts[index];
    }

    /** Where the layer ends by its own account: with its payload, for one that has a length. */
    public int end(int index) {
        return ends[index];
    }

    /** The end of what may be read of the layer. It is short of {@link #end} where the frame is cut or a fragment. */
    public int limit(int index) {
        return limits[index];
    }

    public boolean isWhole(int index) {
        return limits[index] == ends[index];
    }

    /** The index of the outermost layer of this kind, or {@link #ABSENT}. */
    public int first(Layer layer) {
        for (int index = 0; index < count; index++) {
            if (layers[index] == layer) {
                return index;
            }
        }
        return ABSENT;
    }

    /** The index of the innermost layer of this kind, or {@link #ABSENT}. */
    public int last(Layer layer) {
        return before(count, layer, layer);
    }

    /** The index of the nearest layer of either kind before this index, or {@link #ABSENT}. */
    public int before(int index, Layer one, Layer other) {
        int found = index - 1;
        while (found >= 0 && layers[found] != one && layers[found] != other) {
            found--;
        }
        return found;
    }

    public Checksums checksums() {
        return checksums;
    }

    /** Whether the capture says that the frame ends with an FCS. */
    public boolean declaresFcs() {
        return declaresFcs;
    }

    long relativeNs() {
        return timeNs - firstNs;
    }

    long deltaNs() {
        return timeNs - previousNs;
    }

    @Nullable
    CaptureReader reader() {
        return reader;
    }

    /** Room for a value that is not in the frame. */
    TextBuffer scratch() {
        return scratch;
    }

    UnsafeBuffer view() {
        return view;
    }

    /** Adds a layer, unless none of it can be read or there are too many. */
    boolean add(Layer layer, int start, int end, int limit) {
        if (count == MAX_LAYERS || (start >= Math.min(end, limit) && count > 0)) {
            return false;
        }
        layers[count] = layer;
        starts[count] = start;
        ends[count] = end;
        limits[count++] = Math.min(end, limit);
        return true;
    }

    int u8(int at) {
        return buffer.getByte(at) & 0xFF;
    }

    int u16(int at) {
        return buffer.getShort(at, ByteOrder.BIG_ENDIAN) & 0xFFFF;
    }
}
