package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The atomic extended transport header.
 *
 * <pre>
 *   0 | virtual address:64 |
 *   8 | remote key:32 |
 *  12 | swap or add:64 |
 *  20 | compare:64 |
 * </pre>
 */
public final class AtomicEth extends Header {
    public static final int LENGTH = 28;

    public static final int VIRTUAL_ADDRESS_OFFSET = 0;
    public static final int REMOTE_KEY_OFFSET = 8;
    public static final int SWAP_OR_ADD_OFFSET = 12;
    public static final int COMPARE_OFFSET = 20;

    public AtomicEth() {
        super(LENGTH);
    }

    public long virtualAddress() {
        return u64(VIRTUAL_ADDRESS_OFFSET);
    }

    public AtomicEth virtualAddress(long value) {
        put64(VIRTUAL_ADDRESS_OFFSET, value);
        return this;
    }

    public int remoteKey() {
        return u32(REMOTE_KEY_OFFSET);
    }

    public AtomicEth remoteKey(int value) {
        put32(REMOTE_KEY_OFFSET, value);
        return this;
    }

    public long swapOrAdd() {
        return u64(SWAP_OR_ADD_OFFSET);
    }

    public AtomicEth swapOrAdd(long value) {
        put64(SWAP_OR_ADD_OFFSET, value);
        return this;
    }

    public long compare() {
        return u64(COMPARE_OFFSET);
    }

    public AtomicEth compare(long value) {
        put64(COMPARE_OFFSET, value);
        return this;
    }
}
