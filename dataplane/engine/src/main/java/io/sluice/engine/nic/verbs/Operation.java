package io.sluice.engine.nic.verbs;

/** What a work request does. */
public enum Operation {
    SEND,
    WRITE,
    READ,
    COMPARE_SWAP,
    FETCH_ADD,
    /** A posted buffer, which a SEND fills. */
    RECEIVE,
    /** Only in completions: a WRITE with immediate data has ended, and used up a posted buffer without touching it. */
    RECEIVE_WRITE,
    /** Only in Ultra Ethernet: any of its atomics, whether it fetches or not. */
    ATOMIC
}
