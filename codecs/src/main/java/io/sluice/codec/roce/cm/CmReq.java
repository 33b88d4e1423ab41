package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * A connection request, from the end of its {@link Mad} header. Each path is a {@link CmPath}.
 *
 * <pre>
 *   0 | local communication id:32 |
 *   4 | reserved:8 | vendor id:24 |
 *   8 | service id:64 |
 *  16 | local ca guid:64 |
 *  24 | reserved:32 |
 *  28 | local queue key:32 |
 *  32 | local qp:24 | responder resources:8 |
 *  36 | local ee context:24 | initiator depth:8 |
 *  40 | remote ee context:24 | remote response timeout:5 | transport service:2 | end to end flow control:1 |
 *  44 | starting psn:24 | local response timeout:5 | retry count:3 |
 *  48 | partition key:16 | path mtu:4 | rdc exists:1 | rnr retry count:3 | max cm retries:4 |
 *     | shared receive queue:1 | extended transport:3 |
 *  52 | primary path:352 |
 *  96 | alternate path:352 |
 * 140 | private data:736 |
 * </pre>
 */
public final class CmReq extends Header {
    public static final int LENGTH = 232;

    public static final int LOCAL_COMMUNICATION_ID_OFFSET = 0;
    public static final int VENDOR_ID_OFFSET = 4;
    public static final int SERVICE_ID_OFFSET = 8;
    public static final int LOCAL_CA_GUID_OFFSET = 16;
    public static final int LOCAL_QUEUE_KEY_OFFSET = 28;
    public static final int LOCAL_QP_OFFSET = 32;
    public static final int RESPONDER_RESOURCES_OFFSET = 35;
    public static final int LOCAL_EE_CONTEXT_OFFSET = 36;
    public static final int INITIATOR_DEPTH_OFFSET = 39;
    public static final int REMOTE_EE_CONTEXT_OFFSET = 40;
    public static final int REMOTE_RESPONSE_TIMEOUT_OFFSET = 43;
    public static final int TRANSPORT_SERVICE_OFFSET = 43;
    public static final int END_TO_END_FLOW_CONTROL_OFFSET = 43;
    public static final int STARTING_PSN_OFFSET = 44;
    public static final int LOCAL_RESPONSE_TIMEOUT_OFFSET = 47;
    public static final int RETRY_COUNT_OFFSET = 47;
    public static final int PARTITION_KEY_OFFSET = 48;
    public static final int PATH_MTU_OFFSET = 50;
    public static final int RDC_EXISTS_OFFSET = 50;
    public static final int RNR_RETRY_COUNT_OFFSET = 50;
    public static final int MAX_CM_RETRIES_OFFSET = 51;
    public static final int SHARED_RECEIVE_QUEUE_OFFSET = 51;
    public static final int EXTENDED_TRANSPORT_OFFSET = 51;
    public static final int PRIMARY_PATH_OFFSET = 52;
    public static final int ALTERNATE_PATH_OFFSET = 96;
    public static final int PRIVATE_DATA_OFFSET = 140;

    public CmReq() {
        super(LENGTH);
    }

    public int localCommunicationId() {
        return u32(LOCAL_COMMUNICATION_ID_OFFSET);
    }

    public CmReq localCommunicationId(int value) {
        put32(LOCAL_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int vendorId() {
        return u32(VENDOR_ID_OFFSET, 0x00FFFFFF);
    }

    public CmReq vendorId(int value) {
        put32(VENDOR_ID_OFFSET, 0x00FFFFFF, value);
        return this;
    }

    /** From rdma_cm: 1 in bits 31-24, the port space in bits 23-16, and the port in bits 15-0. */
    public long serviceId() {
        return u64(SERVICE_ID_OFFSET);
    }

    public CmReq serviceId(long value) {
        put64(SERVICE_ID_OFFSET, value);
        return this;
    }

    public long localCaGuid() {
        return u64(LOCAL_CA_GUID_OFFSET);
    }

    public CmReq localCaGuid(long value) {
        put64(LOCAL_CA_GUID_OFFSET, value);
        return this;
    }

    public int localQueueKey() {
        return u32(LOCAL_QUEUE_KEY_OFFSET);
    }

    public CmReq localQueueKey(int value) {
        put32(LOCAL_QUEUE_KEY_OFFSET, value);
        return this;
    }

    public int localQp() {
        return u32(LOCAL_QP_OFFSET, 0xFFFFFF00);
    }

    public CmReq localQp(int value) {
        put32(LOCAL_QP_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int responderResources() {
        return u8(RESPONDER_RESOURCES_OFFSET);
    }

    public CmReq responderResources(int value) {
        put8(RESPONDER_RESOURCES_OFFSET, value);
        return this;
    }

    public int localEeContext() {
        return u32(LOCAL_EE_CONTEXT_OFFSET, 0xFFFFFF00);
    }

    public CmReq localEeContext(int value) {
        put32(LOCAL_EE_CONTEXT_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int initiatorDepth() {
        return u8(INITIATOR_DEPTH_OFFSET);
    }

    public CmReq initiatorDepth(int value) {
        put8(INITIATOR_DEPTH_OFFSET, value);
        return this;
    }

    public int remoteEeContext() {
        return u32(REMOTE_EE_CONTEXT_OFFSET, 0xFFFFFF00);
    }

    public CmReq remoteEeContext(int value) {
        put32(REMOTE_EE_CONTEXT_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int remoteResponseTimeout() {
        return u8(REMOTE_RESPONSE_TIMEOUT_OFFSET, 0xF8);
    }

    public CmReq remoteResponseTimeout(int value) {
        put8(REMOTE_RESPONSE_TIMEOUT_OFFSET, 0xF8, value);
        return this;
    }

    public int transportService() {
        return u8(TRANSPORT_SERVICE_OFFSET, 0x06);
    }

    public CmReq transportService(int value) {
        put8(TRANSPORT_SERVICE_OFFSET, 0x06, value);
        return this;
    }

    public boolean endToEndFlowControl() {
        return flag(END_TO_END_FLOW_CONTROL_OFFSET, 0x01);
    }

    public CmReq endToEndFlowControl(boolean value) {
        putFlag(END_TO_END_FLOW_CONTROL_OFFSET, 0x01, value);
        return this;
    }

    /** The first PSN that the sender of this message expects to receive. */
    public int startingPsn() {
        return u32(STARTING_PSN_OFFSET, 0xFFFFFF00);
    }

    public CmReq startingPsn(int value) {
        put32(STARTING_PSN_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int localResponseTimeout() {
        return u8(LOCAL_RESPONSE_TIMEOUT_OFFSET, 0xF8);
    }

    public CmReq localResponseTimeout(int value) {
        put8(LOCAL_RESPONSE_TIMEOUT_OFFSET, 0xF8, value);
        return this;
    }

    public int retryCount() {
        return u8(RETRY_COUNT_OFFSET, 0x07);
    }

    public CmReq retryCount(int value) {
        put8(RETRY_COUNT_OFFSET, 0x07, value);
        return this;
    }

    public int partitionKey() {
        return u16(PARTITION_KEY_OFFSET);
    }

    public CmReq partitionKey(int value) {
        put16(PARTITION_KEY_OFFSET, value);
        return this;
    }

    /** Codes 1 to 5 stand for 256 to 4096 bytes. */
    public int pathMtu() {
        return u8(PATH_MTU_OFFSET, 0xF0);
    }

    public CmReq pathMtu(int value) {
        put8(PATH_MTU_OFFSET, 0xF0, value);
        return this;
    }

    public boolean rdcExists() {
        return flag(RDC_EXISTS_OFFSET, 0x08);
    }

    public CmReq rdcExists(boolean value) {
        putFlag(RDC_EXISTS_OFFSET, 0x08, value);
        return this;
    }

    public int rnrRetryCount() {
        return u8(RNR_RETRY_COUNT_OFFSET, 0x07);
    }

    public CmReq rnrRetryCount(int value) {
        put8(RNR_RETRY_COUNT_OFFSET, 0x07, value);
        return this;
    }

    public int maxCmRetries() {
        return u8(MAX_CM_RETRIES_OFFSET, 0xF0);
    }

    public CmReq maxCmRetries(int value) {
        put8(MAX_CM_RETRIES_OFFSET, 0xF0, value);
        return this;
    }

    public boolean sharedReceiveQueue() {
        return flag(SHARED_RECEIVE_QUEUE_OFFSET, 0x08);
    }

    public CmReq sharedReceiveQueue(boolean value) {
        putFlag(SHARED_RECEIVE_QUEUE_OFFSET, 0x08, value);
        return this;
    }

    public int extendedTransport() {
        return u8(EXTENDED_TRANSPORT_OFFSET, 0x07);
    }

    public CmReq extendedTransport(int value) {
        put8(EXTENDED_TRANSPORT_OFFSET, 0x07, value);
        return this;
    }
}
