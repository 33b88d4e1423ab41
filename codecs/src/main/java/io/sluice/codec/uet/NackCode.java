package io.sluice.codec.uet;

/** The reasons in a {@link PdsNack}. */
public final class NackCode {
    public static final int TRIMMED = 0x01;
    public static final int TRIMMED_LAST_HOP = 0x02;
    public static final int TRIMMED_ACK = 0x03;
    public static final int NO_PDC_AVAILABLE = 0x04;
    public static final int NO_CCC_AVAILABLE = 0x05;
    public static final int NO_BITMAP = 0x06;
    public static final int NO_PACKET_BUFFER = 0x07;
    public static final int NO_GUARANTEED_DELIVERY_AVAILABLE = 0x08;
    public static final int NO_SES_MESSAGE_AVAILABLE = 0x09;
    public static final int NO_RESOURCE = 0x0A;
    public static final int PSN_OUT_OF_WINDOW = 0x0B;
    public static final int ROD_OUT_OF_ORDER = 0x0D;
    public static final int INVALID_DESTINATION_PDC = 0x0E;
    public static final int PDC_HEADER_MISMATCH = 0x0F;
    public static final int CLOSING = 0x10;
    public static final int CLOSING_IN_ERROR = 0x11;
    public static final int PACKET_NOT_RECEIVED = 0x12;
    public static final int GUARANTEED_RESPONSE_UNAVAILABLE = 0x13;
    public static final int ACK_WITH_DATA = 0x14;
    public static final int INVALID_SYN = 0x15;
    public static final int PDC_MODE_MISMATCH = 0x16;
    public static final int NEW_START_PSN = 0x17;
    public static final int RECEIVED_SES_PROCESSING = 0x18;
    public static final int UNEXPECTED_EVENT = 0x19;
    public static final int RECEIVER_INFERRED_LOSS = 0x1A;

    private NackCode() {}
}
