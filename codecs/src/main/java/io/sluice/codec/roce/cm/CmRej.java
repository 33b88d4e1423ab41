package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * A rejection, from the end of its {@link Mad} header.
 *
 * <pre>
 *   0 | local communication id:32 |
 *   4 | remote communication id:32 |
 *   8 | message:2 | reserved:6 | information length:7 | reserved:1 | reason:16 |
 *  12 | information:576 |
 *  84 | private data:1184 |
 * </pre>
 */
public final class CmRej extends Header {
    public static final int LENGTH = 232;

    public static final int NO_RESOURCES = 3;
    public static final int TIMEOUT = 4;
    public static final int INVALID_SERVICE_ID = 8;
    public static final int STALE_CONNECTION = 10;
    public static final int INVALID_MTU = 26;
    public static final int REFUSED_BY_APPLICATION = 28;

    public static final int LOCAL_COMMUNICATION_ID_OFFSET = 0;
    public static final int REMOTE_COMMUNICATION_ID_OFFSET = 4;
    public static final int MESSAGE_OFFSET = 8;
    public static final int INFORMATION_LENGTH_OFFSET = 9;
    public static final int REASON_OFFSET = 10;
    public static final int INFORMATION_OFFSET = 12;
    public static final int PRIVATE_DATA_OFFSET = 84;

    public CmRej() {
        super(LENGTH);
    }

    public int localCommunicationId() {
        return u32(LOCAL_COMMUNICATION_ID_OFFSET);
    }

    public CmRej localCommunicationId(int value) {
        put32(LOCAL_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int remoteCommunicationId() {
        return u32(REMOTE_COMMUNICATION_ID_OFFSET);
    }

    public CmRej remoteCommunicationId(int value) {
        put32(REMOTE_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int message() {
        return u8(MESSAGE_OFFSET, 0xC0);
    }

    public CmRej message(int value) {
        put8(MESSAGE_OFFSET, 0xC0, value);
        return this;
    }

    public int informationLength() {
        return u8(INFORMATION_LENGTH_OFFSET, 0xFE);
    }

    public CmRej informationLength(int value) {
        put8(INFORMATION_LENGTH_OFFSET, 0xFE, value);
        return this;
    }

    public int reason() {
        return u16(REASON_OFFSET);
    }

    public CmRej reason(int value) {
        put16(REASON_OFFSET, value);
        return this;
    }
}
