package io.sluice.codec.frame;

/** What follows the Ethernet header and its tags. */
public enum Network {
    /** Another EtherType, or a header that is faulty or not stored. */
    OTHER,
    ARP,
    MAC_CONTROL,
    IPV4,
    IPV6,
    /** RoCEv1. */
    GRH
}
