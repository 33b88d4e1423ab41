package io.sluice.engine.nic.uet.pds;

import io.sluice.codec.uet.NackCode;

/** What a sender does about a NACK. */
enum Reaction {
    RESEND,
    RESEND_LATER,
    RENUMBER,
    CLOSE,
    NONE;

    private static final int EXPERIMENTAL_NORMAL = 0xFD;
    private static final int EXPERIMENTAL_ERROR = 0xFE;
    private static final int EXPERIMENTAL_FATAL = 0xFF;

    static Reaction to(int code) {
        return switch (code) {
            case NackCode.TRIMMED,
                    NackCode.TRIMMED_LAST_HOP,
                    NackCode.TRIMMED_ACK,
                    NackCode.ROD_OUT_OF_ORDER,
                    NackCode.PACKET_NOT_RECEIVED,
                    NackCode.RECEIVER_INFERRED_LOSS -> RESEND;
            case NackCode.NO_PDC_AVAILABLE,
                    NackCode.NO_CCC_AVAILABLE,
                    NackCode.NO_BITMAP,
                    NackCode.NO_PACKET_BUFFER,
                    NackCode.NO_GUARANTEED_DELIVERY_AVAILABLE,
                    NackCode.NO_SES_MESSAGE_AVAILABLE,
                    NackCode.NO_RESOURCE,
                    NackCode.PSN_OUT_OF_WINDOW,
                    NackCode.ACK_WITH_DATA,
                    EXPERIMENTAL_NORMAL,
                    EXPERIMENTAL_ERROR -> RESEND_LATER;
            case NackCode.NEW_START_PSN -> RENUMBER;
            case NackCode.INVALID_DESTINATION_PDC,
                    NackCode.PDC_HEADER_MISMATCH,
                    NackCode.CLOSING,
                    NackCode.CLOSING_IN_ERROR,
                    NackCode.GUARANTEED_RESPONSE_UNAVAILABLE,
                    NackCode.INVALID_SYN,
                    NackCode.PDC_MODE_MISMATCH,
                    NackCode.UNEXPECTED_EVENT,
                    EXPERIMENTAL_FATAL -> CLOSE;
            default -> NONE;
        };
    }
}
