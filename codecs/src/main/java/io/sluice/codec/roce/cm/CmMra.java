package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * "Message received", which asks for more time, from the end of its {@link Mad} header.
 *
 * <pre>
 *   0 | local communication id:32 |
 *   4 | remote communication id:32 |
 *   8 | message:2 | reserved:6 | service timeout:5 | reserved:3 | private data:1776 |
 * </pre>
 */
public final class CmMra extends Header {
    public static final int LENGTH = 232;

    public static final int LOCAL_COMMUNICATION_ID_OFFSET = 0;
    public static final int REMOTE_COMMUNICATION_ID_OFFSET = 4;
    public static final int MESSAGE_OFFSET = 8;
    public static final int SERVICE_TIMEOUT_OFFSET = 9;
    public static final int PRIVATE_DATA_OFFSET = 10;

    public CmMra() {
        super(LENGTH);
    }

    public int localCommunicationId() {
        return u32(LOCAL_COMMUNICATION_ID_OFFSET);
    }

    public CmMra localCommunicationId(int value) {
        put32(LOCAL_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int remoteCommunicationId() {
        return u32(REMOTE_COMMUNICATION_ID_OFFSET);
    }

    public CmMra remoteCommunicationId(int value) {
        put32(REMOTE_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int message() {
        return u8(MESSAGE_OFFSET, 0xC0);
    }

    public CmMra message(int value) {
        put8(MESSAGE_OFFSET, 0xC0, value);
        return this;
    }

    public int serviceTimeout() {
        return u8(SERVICE_TIMEOUT_OFFSET, 0xF8);
    }

    public CmMra serviceTimeout(int value) {
        put8(SERVICE_TIMEOUT_OFFSET, 0xF8, value);
        return this;
    }
}
