package io.sluice.congestion.control;

/** What an algorithm needs of the receiver or the switches. Both ends of a RoCE connection must agree on these. */
public enum Need {
    /** The receiver acknowledges every packet, which gives a round-trip time for each. */
    EVERY_ACK,
    /** The receiver echoes CE marks in its acknowledgements, and sends no CNPs. */
    ECN_ECHO,
    /** Each switch reports its queue and its link's load. */
    TELEMETRY,
    /** The switches report the path's bottleneck, in a CSIG tag. */
    CSIG
}
