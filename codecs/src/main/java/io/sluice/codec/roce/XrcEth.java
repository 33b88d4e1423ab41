package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The XRC extended transport header.
 *
 * <pre>
 *   0 | reserved:8 | shared receive queue:24 |
 * </pre>
 */
public final class XrcEth extends Header {
    public static final int LENGTH = 4;

    public static final int SHARED_RECEIVE_QUEUE_OFFSET = 0;

    public XrcEth() {
        super(LENGTH);
    }

    public int sharedReceiveQueue() {
        return u32(SHARED_RECEIVE_QUEUE_OFFSET, 0x00FFFFFF);
    }

    public XrcEth sharedReceiveQueue(int value) {
        put32(SHARED_RECEIVE_QUEUE_OFFSET, 0x00FFFFFF, value);
        return this;
    }
}
