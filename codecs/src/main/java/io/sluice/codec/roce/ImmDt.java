package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * Immediate data, handed to the receiver's completion as it is.
 *
 * <pre>
 *   0 | data:32 |
 * </pre>
 */
public final class ImmDt extends Header {
    public static final int LENGTH = 4;

    public static final int DATA_OFFSET = 0;

    public ImmDt() {
        super(LENGTH);
    }

    public int data() {
        return u32(DATA_OFFSET);
    }

    public ImmDt data(int value) {
        put32(DATA_OFFSET, value);
        return this;
    }
}
