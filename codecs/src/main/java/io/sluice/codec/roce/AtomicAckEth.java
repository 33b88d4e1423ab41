package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The atomic ACK extended transport header: the value before the operation.
 *
 * <pre>
 *   0 | original:64 |
 * </pre>
 */
public final class AtomicAckEth extends Header {
    public static final int LENGTH = 8;

    public static final int ORIGINAL_OFFSET = 0;

    public AtomicAckEth() {
        super(LENGTH);
    }

    public long original() {
        return u64(ORIGINAL_OFFSET);
    }

    public AtomicAckEth original(long value) {
        put64(ORIGINAL_OFFSET, value);
        return this;
    }
}
