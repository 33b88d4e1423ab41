package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * What rdma_cm puts at the start of a {@link CmReq}'s private data. An IPv4 address has 12 zero bytes before it.
 *
 * <pre>
 *   0 | version:8 | ip version:4 | reserved:4 | source port:16 |
 *   4 | source:128 |
 *  20 | destination:128 |
 * </pre>
 */
public final class CmIpAddressing extends Header {
    public static final int LENGTH = 36;

    public static final int VERSION_OFFSET = 0;
    public static final int IP_VERSION_OFFSET = 1;
    public static final int SOURCE_PORT_OFFSET = 2;
    public static final int SOURCE_OFFSET = 4;
    public static final int DESTINATION_OFFSET = 20;

    public CmIpAddressing() {
        super(LENGTH);
    }

    public int version() {
        return u8(VERSION_OFFSET);
    }

    public CmIpAddressing version(int value) {
        put8(VERSION_OFFSET, value);
        return this;
    }

    public int ipVersion() {
        return u8(IP_VERSION_OFFSET, 0xF0);
    }

    public CmIpAddressing ipVersion(int value) {
        put8(IP_VERSION_OFFSET, 0xF0, value);
        return this;
    }

    public int sourcePort() {
        return u16(SOURCE_PORT_OFFSET);
    }

    public CmIpAddressing sourcePort(int value) {
        put16(SOURCE_PORT_OFFSET, value);
        return this;
    }

    public long sourceHigh() {
        return u64(SOURCE_OFFSET);
    }

    public long sourceLow() {
        return u64(SOURCE_OFFSET + Long.BYTES);
    }

    public CmIpAddressing source(long high, long low) {
        put64(SOURCE_OFFSET, high);
        put64(SOURCE_OFFSET + Long.BYTES, low);
        return this;
    }

    public long destinationHigh() {
        return u64(DESTINATION_OFFSET);
    }

    public long destinationLow() {
        return u64(DESTINATION_OFFSET + Long.BYTES);
    }

    public CmIpAddressing destination(long high, long low) {
        put64(DESTINATION_OFFSET, high);
        put64(DESTINATION_OFFSET + Long.BYTES, low);
        return this;
    }
}
