package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * The primary or alternate path in a {@link CmReq}.
 *
 * <pre>
 *   0 | local lid:16 | remote lid:16 |
 *   4 | local gid:128 |
 *  20 | remote gid:128 |
 *  36 | flow label:20 | reserved:6 | packet rate:6 |
 *  40 | traffic class:8 | hop limit:8 | service level:4 | subnet local:1 | reserved:3 | local ack timeout:5 |
 *     | reserved:3 |
 * </pre>
 */
public final class CmPath extends Header {
    public static final int LENGTH = 44;

    public static final int LOCAL_LID_OFFSET = 0;
    public static final int REMOTE_LID_OFFSET = 2;
    public static final int LOCAL_GID_OFFSET = 4;
    public static final int REMOTE_GID_OFFSET = 20;
    public static final int FLOW_LABEL_OFFSET = 36;
    public static final int PACKET_RATE_OFFSET = 39;
    public static final int TRAFFIC_CLASS_OFFSET = 40;
    public static final int HOP_LIMIT_OFFSET = 41;
    public static final int SERVICE_LEVEL_OFFSET = 42;
    public static final int SUBNET_LOCAL_OFFSET = 42;
    public static final int LOCAL_ACK_TIMEOUT_OFFSET = 43;

    public CmPath() {
        super(LENGTH);
    }

    public int localLid() {
        return u16(LOCAL_LID_OFFSET);
    }

    public CmPath localLid(int value) {
        put16(LOCAL_LID_OFFSET, value);
        return this;
    }

    public int remoteLid() {
        return u16(REMOTE_LID_OFFSET);
    }

    public CmPath remoteLid(int value) {
        put16(REMOTE_LID_OFFSET, value);
        return this;
    }

    public long localGidHigh() {
        return u64(LOCAL_GID_OFFSET);
    }

    public long localGidLow() {
        return u64(LOCAL_GID_OFFSET + Long.BYTES);
    }

    public CmPath localGid(long high, long low) {
        put64(LOCAL_GID_OFFSET, high);
        put64(LOCAL_GID_OFFSET + Long.BYTES, low);
        return this;
    }

    public long remoteGidHigh() {
        return u64(REMOTE_GID_OFFSET);
    }

    public long remoteGidLow() {
        return u64(REMOTE_GID_OFFSET + Long.BYTES);
    }

    public CmPath remoteGid(long high, long low) {
        put64(REMOTE_GID_OFFSET, high);
        put64(REMOTE_GID_OFFSET + Long.BYTES, low);
        return this;
    }

    public int flowLabel() {
        return u32(FLOW_LABEL_OFFSET, 0xFFFFF000);
    }

    public CmPath flowLabel(int value) {
        put32(FLOW_LABEL_OFFSET, 0xFFFFF000, value);
        return this;
    }

    public int packetRate() {
        return u8(PACKET_RATE_OFFSET, 0x3F);
    }

    public CmPath packetRate(int value) {
        put8(PACKET_RATE_OFFSET, 0x3F, value);
        return this;
    }

    public int trafficClass() {
        return u8(TRAFFIC_CLASS_OFFSET);
    }

    public CmPath trafficClass(int value) {
        put8(TRAFFIC_CLASS_OFFSET, value);
        return this;
    }

    public int hopLimit() {
        return u8(HOP_LIMIT_OFFSET);
    }

    public CmPath hopLimit(int value) {
        put8(HOP_LIMIT_OFFSET, value);
        return this;
    }

    public int serviceLevel() {
        return u8(SERVICE_LEVEL_OFFSET, 0xF0);
    }

    public CmPath serviceLevel(int value) {
        put8(SERVICE_LEVEL_OFFSET, 0xF0, value);
        return this;
    }

    public boolean subnetLocal() {
        return flag(SUBNET_LOCAL_OFFSET, 0x08);
    }

    public CmPath subnetLocal(boolean value) {
        putFlag(SUBNET_LOCAL_OFFSET, 0x08, value);
        return this;
    }

    public int localAckTimeout() {
        return u8(LOCAL_ACK_TIMEOUT_OFFSET, 0xF8);
    }

    public CmPath localAckTimeout(int value) {
        put8(LOCAL_ACK_TIMEOUT_OFFSET, 0xF8, value);
        return this;
    }
}
