package io.sluice.codec.uet;

import io.sluice.codec.Header;

/**
 * What follows a rendezvous send: how much is pushed, and where the target reads the rest.
 *
 * <pre>
 *   0 | eager length:32 |
 *   4 | generation:8 | pid on fep:12 | resource index:12 |
 *   8 | read offset:64 |
 *  16 | read memory key:64 |
 * </pre>
 */
public final class SesRendezvous extends Header {
    public static final int LENGTH = 24;

    public static final int EAGER_LENGTH_OFFSET = 0;
    public static final int GENERATION_OFFSET = 4;
    public static final int PID_ON_FEP_OFFSET = 4;
    public static final int RESOURCE_INDEX_OFFSET = 6;
    public static final int READ_OFFSET_OFFSET = 8;
    public static final int READ_MEMORY_KEY_OFFSET = 16;

    public SesRendezvous() {
        super(LENGTH);
    }

    public int eagerLength() {
        return u32(EAGER_LENGTH_OFFSET);
    }

    public SesRendezvous eagerLength(int value) {
        put32(EAGER_LENGTH_OFFSET, value);
        return this;
    }

    public int generation() {
        return u8(GENERATION_OFFSET);
    }

    public SesRendezvous generation(int value) {
        put8(GENERATION_OFFSET, value);
        return this;
    }

    public int pidOnFep() {
        return u32(PID_ON_FEP_OFFSET, 0x00FFF000);
    }

    public SesRendezvous pidOnFep(int value) {
        put32(PID_ON_FEP_OFFSET, 0x00FFF000, value);
        return this;
    }

    public int resourceIndex() {
        return u16(RESOURCE_INDEX_OFFSET, 0x0FFF);
    }

    public SesRendezvous resourceIndex(int value) {
        put16(RESOURCE_INDEX_OFFSET, 0x0FFF, value);
        return this;
    }

    public long readOffset() {
        return u64(READ_OFFSET_OFFSET);
    }

    public SesRendezvous readOffset(long value) {
        put64(READ_OFFSET_OFFSET, value);
        return this;
    }

    public long readMemoryKey() {
        return u64(READ_MEMORY_KEY_OFFSET);
    }

    public SesRendezvous readMemoryKey(long value) {
        put64(READ_MEMORY_KEY_OFFSET, value);
        return this;
    }
}
