package io.sluice.codec.uet;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;

/** The types of PDS header. */
public final class Pds {
    public static final int TSS = 1;
    public static final int RUD_REQUEST = 2;
    public static final int ROD_REQUEST = 3;
    public static final int RUDI_REQUEST = 4;
    public static final int RUDI_RESPONSE = 5;
    public static final int UUD_REQUEST = 6;
    public static final int ACK = 7;
    public static final int ACK_CC = 8;
    public static final int ACK_CCX = 9;
    public static final int NACK = 10;
    public static final int CONTROL = 11;
    public static final int NACK_CCX = 12;
    public static final int RUD_CC_REQUEST = 13;
    public static final int ROD_CC_REQUEST = 14;

    /** The length of a header that is not known. */
    public static final int UNKNOWN = -1;

    private Pds() {}

    /** The type of the header at this offset. */
    public static int type(DirectBuffer buffer, int offset) {
        return (buffer.getByte(offset) & 0xFF) >>> 3;
    }

    /** The form of the SES header after the PDS header at this offset. A control packet has none. */
    public static int nextHeader(DirectBuffer buffer, int offset) {
        return type(buffer, offset) == CONTROL ? Ses.NONE : (buffer.getShort(offset, BIG_ENDIAN) >> 7) & 0xF;
    }

    /** Whether {@link PdsRequest} reads this type. */
    public static boolean isRequest(int type) {
        return type == RUD_REQUEST || type == ROD_REQUEST || type == RUD_CC_REQUEST || type == ROD_CC_REQUEST;
    }

    /** The bytes in a header of this type, or {@link #UNKNOWN}, as for TSS. */
    public static int length(int type) {
        return switch (type) {
            case RUD_REQUEST, ROD_REQUEST -> PdsRequest.LENGTH;
            case RUD_CC_REQUEST, ROD_CC_REQUEST -> PdsRequest.CC_LENGTH;
            case RUDI_REQUEST, RUDI_RESPONSE -> PdsRudi.LENGTH;
            case UUD_REQUEST -> PdsUud.LENGTH;
            case ACK -> PdsAck.LENGTH;
            case ACK_CC -> PdsAck.CC_LENGTH;
            case ACK_CCX -> PdsAck.CCX_LENGTH;
            case NACK -> PdsNack.LENGTH;
            case NACK_CCX -> PdsNack.CCX_LENGTH;
            case CONTROL -> PdsControl.LENGTH;
            default -> UNKNOWN;
        };
    }
}
