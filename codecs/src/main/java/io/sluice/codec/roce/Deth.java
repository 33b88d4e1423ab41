package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The datagram extended transport header.
 *
 * <pre>
 *   0 | queue key:32 |
 *   4 | reserved:8 | source qp:24 |
 * </pre>
 */
public final class Deth extends Header {
    public static final int LENGTH = 8;

    public static final int QUEUE_KEY_OFFSET = 0;
    public static final int SOURCE_QP_OFFSET = 4;

    public Deth() {
        super(LENGTH);
    }

    public int queueKey() {
        return u32(QUEUE_KEY_OFFSET);
    }

    public Deth queueKey(int value) {
        put32(QUEUE_KEY_OFFSET, value);
        return this;
    }

    public int sourceQp() {
        return u32(SOURCE_QP_OFFSET, 0x00FFFFFF);
    }

    public Deth sourceQp(int value) {
        put32(SOURCE_QP_OFFSET, 0x00FFFFFF, value);
        return this;
    }
}
