package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The invalidate extended transport header.
 *
 * <pre>
 *   0 | remote key:32 |
 * </pre>
 */
public final class Ieth extends Header {
    public static final int LENGTH = 4;

    public static final int REMOTE_KEY_OFFSET = 0;

    public Ieth() {
        super(LENGTH);
    }

    public int remoteKey() {
        return u32(REMOTE_KEY_OFFSET);
    }

    public Ieth remoteKey(int value) {
        put32(REMOTE_KEY_OFFSET, value);
        return this;
    }
}
