package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The RDMA extended transport header: where a READ or WRITE goes.
 *
 * <pre>
 *   0 | virtual address:64 |
 *   8 | remote key:32 |
 *  12 | dma length:32 |
 * </pre>
 */
public final class Reth extends Header {
    public static final int LENGTH = 16;

    public static final int VIRTUAL_ADDRESS_OFFSET = 0;
    public static final int REMOTE_KEY_OFFSET = 8;
    public static final int DMA_LENGTH_OFFSET = 12;

    public Reth() {
        super(LENGTH);
    }

    public long virtualAddress() {
        return u64(VIRTUAL_ADDRESS_OFFSET);
    }

    public Reth virtualAddress(long value) {
        put64(VIRTUAL_ADDRESS_OFFSET, value);
        return this;
    }

    public int remoteKey() {
        return u32(REMOTE_KEY_OFFSET);
    }

    public Reth remoteKey(int value) {
        put32(REMOTE_KEY_OFFSET, value);
        return this;
    }

    /** Of the whole message; unsigned, and at most 2^31. */
    public int dmaLength() {
        return u32(DMA_LENGTH_OFFSET);
    }

    public Reth dmaLength(int value) {
        put32(DMA_LENGTH_OFFSET, value);
        return this;
    }
}
