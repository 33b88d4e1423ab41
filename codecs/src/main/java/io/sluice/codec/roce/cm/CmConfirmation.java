package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * "Ready to use" (RTU) or a disconnect reply (DREP), which share one layout, from the end of the {@link Mad} header.
 *
 * <pre>
 *   0 | local communication id:32 |
 *   4 | remote communication id:32 |
 *   8 | private data:1792 |
 * </pre>
 */
public final class CmConfirmation extends Header {
    public static final int LENGTH = 232;

    public static final int LOCAL_COMMUNICATION_ID_OFFSET = 0;
    public static final int REMOTE_COMMUNICATION_ID_OFFSET = 4;
    public static final int PRIVATE_DATA_OFFSET = 8;

    public CmConfirmation() {
        super(LENGTH);
    }

    public int localCommunicationId() {
        return u32(LOCAL_COMMUNICATION_ID_OFFSET);
    }

    public CmConfirmation localCommunicationId(int value) {
        put32(LOCAL_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int remoteCommunicationId() {
        return u32(REMOTE_COMMUNICATION_ID_OFFSET);
    }

    public CmConfirmation remoteCommunicationId(int value) {
        put32(REMOTE_COMMUNICATION_ID_OFFSET, value);
        return this;
    }
}
