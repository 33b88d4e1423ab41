package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The base transport header. {@link Opcode} says what follows it.
 *
 * <pre>
 *   0 | opcode:8 | solicited event:1 | migration request:1 | pad count:2 | version:4 | partition key:16 |
 *   4 | fecn:1 | becn:1 | reserved after becn:6 | destination qp:24 |
 *   8 | ack request:1 | reserved after ack request:7 | psn:24 |
 * </pre>
 */
public final class Bth extends Header {
    public static final int LENGTH = 12;

    public static final int DEFAULT_PARTITION_KEY = 0xFFFF;
    public static final int QP_MASK = 0xFF_FFFF;
    public static final int MULTICAST_QP = 0xFF_FFFF;

    public static final int OPCODE_OFFSET = 0;
    public static final int SOLICITED_EVENT_OFFSET = 1;
    public static final int MIGRATION_REQUEST_OFFSET = 1;
    public static final int PAD_COUNT_OFFSET = 1;
    public static final int VERSION_OFFSET = 1;
    public static final int PARTITION_KEY_OFFSET = 2;
    public static final int FECN_OFFSET = 4;
    public static final int BECN_OFFSET = 4;
    public static final int RESERVED_AFTER_BECN_OFFSET = 4;
    public static final int DESTINATION_QP_OFFSET = 4;
    public static final int ACK_REQUEST_OFFSET = 8;
    public static final int RESERVED_AFTER_ACK_REQUEST_OFFSET = 8;
    public static final int PSN_OFFSET = 8;

    public Bth() {
        super(LENGTH);
    }

    public int opcode() {
        return u8(OPCODE_OFFSET);
    }

    public Bth opcode(int value) {
        put8(OPCODE_OFFSET, value);
        return this;
    }

    public boolean solicitedEvent() {
        return flag(SOLICITED_EVENT_OFFSET, 0x80);
    }

    public Bth solicitedEvent(boolean value) {
        putFlag(SOLICITED_EVENT_OFFSET, 0x80, value);
        return this;
    }

    public boolean migrationRequest() {
        return flag(MIGRATION_REQUEST_OFFSET, 0x40);
    }

    public Bth migrationRequest(boolean value) {
        putFlag(MIGRATION_REQUEST_OFFSET, 0x40, value);
        return this;
    }

    /** The bytes between the payload and the ICRC. */
    public int padCount() {
        return u8(PAD_COUNT_OFFSET, 0x30);
    }

    public Bth padCount(int value) {
        put8(PAD_COUNT_OFFSET, 0x30, value);
        return this;
    }

    public int version() {
        return u8(VERSION_OFFSET, 0x0F);
    }

    public Bth version(int value) {
        put8(VERSION_OFFSET, 0x0F, value);
        return this;
    }

    public int partitionKey() {
        return u16(PARTITION_KEY_OFFSET);
    }

    public Bth partitionKey(int value) {
        put16(PARTITION_KEY_OFFSET, value);
        return this;
    }

    public boolean fecn() {
        return flag(FECN_OFFSET, 0x80);
    }

    public Bth fecn(boolean value) {
        putFlag(FECN_OFFSET, 0x80, value);
        return this;
    }

    public boolean becn() {
        return flag(BECN_OFFSET, 0x40);
    }

    public Bth becn(boolean value) {
        putFlag(BECN_OFFSET, 0x40, value);
        return this;
    }

    /** Reserved, but some NICs set bits here. */
    public int reservedAfterBecn() {
        return u8(RESERVED_AFTER_BECN_OFFSET, 0x3F);
    }

    public Bth reservedAfterBecn(int value) {
        put8(RESERVED_AFTER_BECN_OFFSET, 0x3F, value);
        return this;
    }

    public int destinationQp() {
        return u32(DESTINATION_QP_OFFSET, 0x00FFFFFF);
    }

    public Bth destinationQp(int value) {
        put32(DESTINATION_QP_OFFSET, 0x00FFFFFF, value);
        return this;
    }

    public boolean ackRequest() {
        return flag(ACK_REQUEST_OFFSET, 0x80);
    }

    public Bth ackRequest(boolean value) {
        putFlag(ACK_REQUEST_OFFSET, 0x80, value);
        return this;
    }

    public int reservedAfterAckRequest() {
        return u8(RESERVED_AFTER_ACK_REQUEST_OFFSET, 0x7F);
    }

    public Bth reservedAfterAckRequest(int value) {
        put8(RESERVED_AFTER_ACK_REQUEST_OFFSET, 0x7F, value);
        return this;
    }

    public int psn() {
        return u32(PSN_OFFSET, 0x00FFFFFF);
    }

    public Bth psn(int value) {
        put32(PSN_OFFSET, 0x00FFFFFF, value);
        return this;
    }

    /** The pad count that goes with a payload. */
    public static int padFor(int payloadLength) {
        return -payloadLength & 3;
    }

    /** The bytes of payload in a packet that is this long from the BTH through the ICRC. */
    public int payloadLength(int packetLength) {
        return packetLength - Opcode.headerLength(opcode()) - padCount() - Icrc.LENGTH;
    }
}
