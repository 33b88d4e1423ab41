package io.sluice.engine.nic.roce;

/** What became of a request that came in its turn. */
enum Verdict {
    DONE,
    /** No buffer is posted. */
    NOT_READY,
    /** Its opcode, length or alignment is wrong. */
    INVALID,
    /** Its key, range or right is wrong. */
    FORBIDDEN,
    /** The message is longer than the buffer, which has ended with an error. */
    TOO_LONG,
    /** The buffer may not be written, and has ended with an error. */
    BAD_BUFFER;

    void count(Context context) {
        switch (this) {
            case NOT_READY -> context.count(RoceCounter.OUT_OF_BUFFER);
            case INVALID -> context.count(RoceCounter.RESP_INVALID_REQUEST);
            case FORBIDDEN -> context.count(RoceCounter.RESP_REMOTE_ACCESS_ERRORS);
            default -> {}
        }
    }
}
