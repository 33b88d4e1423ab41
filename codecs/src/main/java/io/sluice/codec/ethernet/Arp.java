package io.sluice.codec.ethernet;

import io.sluice.codec.Header;

/**
 * ARP for IPv4 over Ethernet (RFC 826).
 *
 * <pre>
 *   0 | hardware type:16 | protocol type:16 |
 *   4 | hardware length:8 | protocol length:8 | operation:16 |
 *   8 | sender mac:48 | sender ip:32 | target mac:48 |
 *  24 | target ip:32 |
 * </pre>
 */
public final class Arp extends Header {
    public static final int LENGTH = 28;

    public static final int REQUEST = 1;
    public static final int REPLY = 2;

    private static final int HARDWARE_ETHERNET = 1;

    public static final int HARDWARE_TYPE_OFFSET = 0;
    public static final int PROTOCOL_TYPE_OFFSET = 2;
    public static final int HARDWARE_LENGTH_OFFSET = 4;
    public static final int PROTOCOL_LENGTH_OFFSET = 5;
    public static final int OPERATION_OFFSET = 6;
    public static final int SENDER_MAC_OFFSET = 8;
    public static final int SENDER_IP_OFFSET = 14;
    public static final int TARGET_MAC_OFFSET = 18;
    public static final int TARGET_IP_OFFSET = 24;

    public Arp() {
        super(LENGTH);
    }

    public int hardwareType() {
        return u16(HARDWARE_TYPE_OFFSET);
    }

    public Arp hardwareType(int value) {
        put16(HARDWARE_TYPE_OFFSET, value);
        return this;
    }

    public int protocolType() {
        return u16(PROTOCOL_TYPE_OFFSET);
    }

    public Arp protocolType(int value) {
        put16(PROTOCOL_TYPE_OFFSET, value);
        return this;
    }

    public int hardwareLength() {
        return u8(HARDWARE_LENGTH_OFFSET);
    }

    public Arp hardwareLength(int value) {
        put8(HARDWARE_LENGTH_OFFSET, value);
        return this;
    }

    public int protocolLength() {
        return u8(PROTOCOL_LENGTH_OFFSET);
    }

    public Arp protocolLength(int value) {
        put8(PROTOCOL_LENGTH_OFFSET, value);
        return this;
    }

    public int operation() {
        return u16(OPERATION_OFFSET);
    }

    public Arp operation(int value) {
        put16(OPERATION_OFFSET, value);
        return this;
    }

    public long senderMac() {
        return u48(SENDER_MAC_OFFSET);
    }

    public Arp senderMac(long value) {
        put48(SENDER_MAC_OFFSET, value);
        return this;
    }

    public int senderIp() {
        return u32(SENDER_IP_OFFSET);
    }

    public Arp senderIp(int value) {
        put32(SENDER_IP_OFFSET, value);
        return this;
    }

    public long targetMac() {
        return u48(TARGET_MAC_OFFSET);
    }

    public Arp targetMac(long value) {
        put48(TARGET_MAC_OFFSET, value);
        return this;
    }

    public int targetIp() {
        return u32(TARGET_IP_OFFSET);
    }

    public Arp targetIp(int value) {
        put32(TARGET_IP_OFFSET, value);
        return this;
    }

    /** Whether the addresses have the kinds and sizes that this view assumes. */
    public boolean isEthernetIpv4() {
        return hardwareType() == HARDWARE_ETHERNET
                && protocolType() == Ethernet.TYPE_IPV4
                && hardwareLength() == MacAddress.LENGTH
                && protocolLength() == Integer.BYTES;
    }

    /** Writes the types and lengths of Ethernet and IPv4. */
    public Arp ethernetIpv4() {
        return hardwareType(HARDWARE_ETHERNET)
                .protocolType(Ethernet.TYPE_IPV4)
                .hardwareLength(MacAddress.LENGTH)
                .protocolLength(Integer.BYTES);
    }
}
