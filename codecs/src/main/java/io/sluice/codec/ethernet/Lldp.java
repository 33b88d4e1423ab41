package io.sluice.codec.ethernet;

/**
 * LLDP (IEEE 802.1AB): a list of TLVs. Offsets count from the start of a TLV.
 *
 * <pre>
 * any           0 | type:7 length:9 | value
 * chassis, port 2 | subtype:8 | identifier
 * organisation  2 | OUI:24 | subtype:8 | body
 * </pre>
 */
public final class Lldp {
    public static final int END = 0;
    public static final int CHASSIS_ID = 1;
    public static final int PORT_ID = 2;
    public static final int TIME_TO_LIVE = 3;
    public static final int PORT_DESCRIPTION = 4;
    public static final int SYSTEM_NAME = 5;
    public static final int SYSTEM_DESCRIPTION = 6;
    public static final int ORGANISATION = 127;

    public static final int CHASSIS_MAC = 4;
    public static final int CHASSIS_ADDRESS = 5;
    public static final int PORT_MAC = 3;
    public static final int PORT_ADDRESS = 4;
    public static final int OUI_IEEE_802_1 = 0x00_80C2;

    public static final int TYPE_MASK = 0xFE00;
    public static final int LENGTH_MASK = 0x01FF;
    public static final int VALUE_OFFSET = 2;
    public static final int IDENTIFIER_OFFSET = 3;
    public static final int SUBTYPE_OFFSET = 5;
    public static final int BODY_OFFSET = 6;

    private Lldp() {}
}
