package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The reliable datagram extended transport header.
 *
 * <pre>
 *   0 | reserved:8 | ee context:24 |
 * </pre>
 */
public final class Rdeth extends Header {
    public static final int LENGTH = 4;

    public static final int EE_CONTEXT_OFFSET = 0;

    public Rdeth() {
        super(LENGTH);
    }

    public int eeContext() {
        return u32(EE_CONTEXT_OFFSET, 0x00FFFFFF);
    }

    public Rdeth eeContext(int value) {
        put32(EE_CONTEXT_OFFSET, 0x00FFFFFF, value);
        return this;
    }
}
