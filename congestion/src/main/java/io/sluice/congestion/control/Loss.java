package io.sluice.congestion.control;

/** How a sender learned of a loss. */
public enum Loss {
    /** The receiver reported a gap, or later packets were acknowledged. */
    GAP,
    TIMEOUT,
    /** A switch in the fabric cut the packet to its headers. */
    TRIMMED,
    /** The switch before the receiver did. */
    TRIMMED_LAST_HOP
}
