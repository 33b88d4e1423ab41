package io.sluice.tools.nic.conform.script;

/** What a case needs of the QP under test. */
public enum Ability {
    WRITE,
    READ,
    ATOMIC,
    /** Receive buffers are posted. */
    SEND,
    /** None are. */
    NO_BUFFERS,
    /** Its region may not be written. */
    READ_ONLY,
    /** It runs rping's server, and so makes requests of its own. */
    RPING
}
