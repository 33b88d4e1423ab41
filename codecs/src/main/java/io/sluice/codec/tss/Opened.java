package io.sluice.codec.tss;

/** What came of decrypting a packet. After any but the first two, its bytes are as they were. */
public enum Opened {
    /** It is decrypted, and is what a holder of the key sent. */
    AUTHENTIC,
    /** It is decrypted, but has lost its tag, so anyone may have changed it. */
    UNVERIFIED,
    BAD_TAG,
    /** Its domain, or the key that it names, is not known. */
    NO_KEY,
    OLD_EPOCH,
    /** It is too short, or its header does not suit the domain. */
    MALFORMED,
    /** It has no TSS header. */
    IN_CLEAR;

    public boolean isDecrypted() {
        return this == AUTHENTIC || this == UNVERIFIED;
    }
}
