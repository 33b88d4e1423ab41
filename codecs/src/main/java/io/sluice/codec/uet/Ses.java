package io.sluice.codec.uet;

/** The forms of SES header, which the PDS prologue's next header names, and the opcodes of requests. */
public final class Ses {
    public static final int NONE = 0;
    public static final int SMALL_REQUEST = 1;
    public static final int MEDIUM_REQUEST = 2;
    public static final int STANDARD_REQUEST = 3;
    public static final int RESPONSE = 4;
    public static final int DATA_RESPONSE = 5;
    public static final int SMALL_DATA_RESPONSE = 6;

    public static final int NO_OP = 0x00;
    public static final int WRITE = 0x01;
    public static final int READ = 0x02;
    public static final int ATOMIC = 0x03;
    public static final int FETCHING_ATOMIC = 0x04;
    public static final int SEND = 0x05;
    public static final int RENDEZVOUS_SEND = 0x06;
    public static final int DATAGRAM_SEND = 0x07;
    public static final int DEFERRABLE_SEND = 0x08;
    public static final int TAGGED_SEND = 0x09;
    public static final int RENDEZVOUS_TAGGED_SEND = 0x0A;
    public static final int DEFERRABLE_TAGGED_SEND = 0x0B;
    public static final int READY_TO_RESTART = 0x0C;
    public static final int TAGGED_ATOMIC = 0x0D;
    public static final int TAGGED_FETCHING_ATOMIC = 0x0E;
    public static final int MESSAGE_ERROR = 0x0F;

    private Ses() {}

    /** The bytes in a header of this form, without extensions, or {@link Pds#UNKNOWN}. */
    public static int length(int nextHeader) {
        return switch (nextHeader) {
            case NONE -> 0;
            case SMALL_REQUEST -> SesSmallRequest.LENGTH;
            case MEDIUM_REQUEST -> SesMediumRequest.LENGTH;
            case STANDARD_REQUEST -> SesStandardRequest.LENGTH;
            case RESPONSE -> SesResponse.LENGTH;
            case DATA_RESPONSE -> SesDataResponse.LENGTH;
            case SMALL_DATA_RESPONSE -> SesSmallDataResponse.LENGTH;
            default -> Pds.UNKNOWN;
        };
    }

    /** Whether a {@link SesAtomic} follows a request with this opcode. */
    public static boolean hasAtomic(int opcode) {
        return opcode == ATOMIC
                || opcode == FETCHING_ATOMIC
                || opcode == TAGGED_ATOMIC
                || opcode == TAGGED_FETCHING_ATOMIC;
    }

    /** Whether a {@link SesRendezvous} follows a request with this opcode. */
    public static boolean hasRendezvous(int opcode) {
        return opcode == RENDEZVOUS_SEND || opcode == RENDEZVOUS_TAGGED_SEND;
    }
}
