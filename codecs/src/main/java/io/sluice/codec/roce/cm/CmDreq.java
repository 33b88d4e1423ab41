package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * A disconnect request, from the end of its {@link Mad} header.
 *
 * <pre>
 *   0 | local communication id:32 |
 *   4 | remote communication id:32 |
 *   8 | remote qp:24 | reserved:8 |
 *  12 | private data:1760 |
 * </pre>
 */
public final class CmDreq extends Header {
    public static final int LENGTH = 232;

    public static final int LOCAL_COMMUNICATION_ID_OFFSET = 0;
    public static final int REMOTE_COMMUNICATION_ID_OFFSET = 4;
    public static final int REMOTE_QP_OFFSET = 8;
    public static final int PRIVATE_DATA_OFFSET = 12;

    public CmDreq() {
        super(LENGTH);
    }

    public int localCommunicationId() {
        return u32(LOCAL_COMMUNICATION_ID_OFFSET);
    }

    public CmDreq localCommunicationId(int value) {
        put32(LOCAL_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int remoteCommunicationId() {
        return u32(REMOTE_COMMUNICATION_ID_OFFSET);
    }

    public CmDreq remoteCommunicationId(int value) {
        put32(REMOTE_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int remoteQp() {
        return u32(REMOTE_QP_OFFSET, 0xFFFFFF00);
    }

    public CmDreq remoteQp(int value) {
        put32(REMOTE_QP_OFFSET, 0xFFFFFF00, value);
        return this;
    }
}
