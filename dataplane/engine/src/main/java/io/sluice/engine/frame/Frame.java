package io.sluice.engine.frame;

import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The handle of one pooled frame. It has one owner at a time, who passes it on or releases it. Its bytes start at
 * {@link #offset} in {@link #buffer}, with room before them for a tag.
 */
public final class Frame {
    static final int SPARE_BYTES = 8;
    static final int FREE = -1;

    final byte sizeClass;

    /** The link in whichever queue or free list holds the frame. */
    @Nullable
    Frame next;

    private final SlabPool pool;
    private final UnsafeBuffer slab;
    private final int slotOffset;
    private int offset;
    private int length = FREE;
    private int wireLength;
    private long id;
    private Integrity integrity = Integrity.UNKNOWN;

    Frame(SlabPool pool, UnsafeBuffer slab, int slotOffset, int sizeClass) {
        this.pool = pool;
        this.slab = slab;
        this.slotOffset = slotOffset;
        this.sizeClass = (byte) sizeClass;
    }

    /** The pool that it must go back to. */
    public SlabPool pool() {
        return pool;
    }

    /** Off-heap memory that it shares with other frames. */
    public UnsafeBuffer buffer() {
        return slab;
    }

    public int offset() {
        return offset;
    }

    /** The native address of its first byte. */
    public long address() {
        return slab.addressOffset() + offset;
    }

    /** The bytes stored. */
    public int length() {
        return length;
    }

    /** Its length on the wire, without FCS. More than {@link #length} if only the headers are stored. */
    public int wireLength() {
        return wireLength;
    }

    public void wireLength(int bytes) {
        wireLength = bytes;
    }

    /** Cuts the frame to at most this length. */
    public void truncate(int bytes) {
        length = Math.min(length, bytes);
        wireLength = Math.min(wireLength, bytes);
    }

    /** Its number in the engine that holds it, from 1 in order of arrival or making. Copies share it. */
    public long id() {
        return id;
    }

    public void id(long number) {
        id = number;
    }

    public Integrity integrity() {
        return integrity;
    }

    public void integrity(Integrity verdict) {
        integrity = verdict;
    }

    void reset(int bytes) {
        next = null;
        offset = slotOffset + SPARE_BYTES;
        length = bytes;
        wireLength = bytes;
        id = 0;
        integrity = Integrity.UNKNOWN;
    }

    void markFree() {
        length = FREE;
    }
}
