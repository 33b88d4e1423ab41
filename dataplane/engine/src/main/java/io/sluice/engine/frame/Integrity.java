package io.sluice.engine.frame;

/** What is known of a frame's end-to-end checksum, which for RoCE is the ICRC. */
public enum Integrity {
    /** Nobody has looked yet; the first engine to receive the frame will. */
    UNKNOWN,
    GOOD,
    BAD,
    /** It has none, or not all that it covers is at hand. */
    NOT_CHECKED
}
