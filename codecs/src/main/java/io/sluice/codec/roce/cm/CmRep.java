package io.sluice.codec.roce.cm;

import io.sluice.codec.Header;

/**
 * The reply that accepts a connection, from the end of its {@link Mad} header.
 *
 * <pre>
 *   0 | local communication id:32 |
 *   4 | remote communication id:32 |
 *   8 | local queue key:32 |
 *  12 | local qp:24 | vendor id high:8 |
 *  16 | local ee context:24 | vendor id middle:8 |
 *  20 | starting psn:24 | vendor id low:8 |
 *  24 | responder resources:8 | initiator depth:8 | target ack delay:5 | failover accepted:2 |
 *     | end to end flow control:1 | rnr retry count:3 | shared receive queue:1 | reserved:4 |
 *  28 | local ca guid:64 |
 *  36 | private data:1568 |
 * </pre>
 */
public final class CmRep extends Header {
    public static final int LENGTH = 232;

    public static final int LOCAL_COMMUNICATION_ID_OFFSET = 0;
    public static final int REMOTE_COMMUNICATION_ID_OFFSET = 4;
    public static final int LOCAL_QUEUE_KEY_OFFSET = 8;
    public static final int LOCAL_QP_OFFSET = 12;
    public static final int VENDOR_ID_HIGH_OFFSET = 15;
    public static final int LOCAL_EE_CONTEXT_OFFSET = 16;
    public static final int VENDOR_ID_MIDDLE_OFFSET = 19;
    public static final int STARTING_PSN_OFFSET = 20;
    public static final int VENDOR_ID_LOW_OFFSET = 23;
    public static final int RESPONDER_RESOURCES_OFFSET = 24;
    public static final int INITIATOR_DEPTH_OFFSET = 25;
    public static final int TARGET_ACK_DELAY_OFFSET = 26;
    public static final int FAILOVER_ACCEPTED_OFFSET = 26;
    public static final int END_TO_END_FLOW_CONTROL_OFFSET = 26;
    public static final int RNR_RETRY_COUNT_OFFSET = 27;
    public static final int SHARED_RECEIVE_QUEUE_OFFSET = 27;
    public static final int LOCAL_CA_GUID_OFFSET = 28;
    public static final int PRIVATE_DATA_OFFSET = 36;

    public CmRep() {
        super(LENGTH);
    }

    public int localCommunicationId() {
        return u32(LOCAL_COMMUNICATION_ID_OFFSET);
    }

    public CmRep localCommunicationId(int value) {
        put32(LOCAL_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int remoteCommunicationId() {
        return u32(REMOTE_COMMUNICATION_ID_OFFSET);
    }

    public CmRep remoteCommunicationId(int value) {
        put32(REMOTE_COMMUNICATION_ID_OFFSET, value);
        return this;
    }

    public int localQueueKey() {
        return u32(LOCAL_QUEUE_KEY_OFFSET);
    }

    public CmRep localQueueKey(int value) {
        put32(LOCAL_QUEUE_KEY_OFFSET, value);
        return this;
    }

    public int localQp() {
        return u32(LOCAL_QP_OFFSET, 0xFFFFFF00);
    }

    public CmRep localQp(int value) {
        put32(LOCAL_QP_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int vendorIdHigh() {
        return u8(VENDOR_ID_HIGH_OFFSET);
    }

    public CmRep vendorIdHigh(int value) {
        put8(VENDOR_ID_HIGH_OFFSET, value);
        return this;
    }

    public int localEeContext() {
        return u32(LOCAL_EE_CONTEXT_OFFSET, 0xFFFFFF00);
    }

    public CmRep localEeContext(int value) {
        put32(LOCAL_EE_CONTEXT_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int vendorIdMiddle() {
        return u8(VENDOR_ID_MIDDLE_OFFSET);
    }

    public CmRep vendorIdMiddle(int value) {
        put8(VENDOR_ID_MIDDLE_OFFSET, value);
        return this;
    }

    /** The first PSN that the sender of this message expects to receive. */
    public int startingPsn() {
        return u32(STARTING_PSN_OFFSET, 0xFFFFFF00);
    }

    public CmRep startingPsn(int value) {
        put32(STARTING_PSN_OFFSET, 0xFFFFFF00, value);
        return this;
    }

    public int vendorIdLow() {
        return u8(VENDOR_ID_LOW_OFFSET);
    }

    public CmRep vendorIdLow(int value) {
        put8(VENDOR_ID_LOW_OFFSET, value);
        return this;
    }

    public int responderResources() {
        return u8(RESPONDER_RESOURCES_OFFSET);
    }

    public CmRep responderResources(int value) {
        put8(RESPONDER_RESOURCES_OFFSET, value);
        return this;
    }

    public int initiatorDepth() {
        return u8(INITIATOR_DEPTH_OFFSET);
    }

    public CmRep initiatorDepth(int value) {
        put8(INITIATOR_DEPTH_OFFSET, value);
        return this;
    }

    public int targetAckDelay() {
        return u8(TARGET_ACK_DELAY_OFFSET, 0xF8);
    }

    public CmRep targetAckDelay(int value) {
        put8(TARGET_ACK_DELAY_OFFSET, 0xF8, value);
        return this;
    }

    public int failoverAccepted() {
        return u8(FAILOVER_ACCEPTED_OFFSET, 0x06);
    }

    public CmRep failoverAccepted(int value) {
        put8(FAILOVER_ACCEPTED_OFFSET, 0x06, value);
        return this;
    }

    public boolean endToEndFlowControl() {
        return flag(END_TO_END_FLOW_CONTROL_OFFSET, 0x01);
    }

    public CmRep endToEndFlowControl(boolean value) {
        putFlag(END_TO_END_FLOW_CONTROL_OFFSET, 0x01, value);
        return this;
    }

    public int rnrRetryCount() {
        return u8(RNR_RETRY_COUNT_OFFSET, 0xE0);
    }

    public CmRep rnrRetryCount(int value) {
        put8(RNR_RETRY_COUNT_OFFSET, 0xE0, value);
        return this;
    }

    public boolean sharedReceiveQueue() {
        return flag(SHARED_RECEIVE_QUEUE_OFFSET, 0x10);
    }

    public CmRep sharedReceiveQueue(boolean value) {
        putFlag(SHARED_RECEIVE_QUEUE_OFFSET, 0x10, value);
        return this;
    }

    public long localCaGuid() {
        return u64(LOCAL_CA_GUID_OFFSET);
    }

    public CmRep localCaGuid(long value) {
        put64(LOCAL_CA_GUID_OFFSET, value);
        return this;
    }
}
