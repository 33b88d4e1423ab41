package io.sluice.engine.nic.verbs;

/** The kind of a queue pair. */
public enum Service {
    /** RoCE, reliable and connected. */
    RC,
    /** RoCE, unreliable and connected: SEND and WRITE. */
    UC,
    /** RoCE datagrams: SENDs of one packet. */
    UD,
    /** Ultra Ethernet, reliable and unordered. */
    RUD,
    /** Ultra Ethernet, reliable and ordered. */
    ROD,
    /** Ultra Ethernet, reliable and unordered, for operations that may act twice. */
    RUDI,
    /** Ultra Ethernet datagrams. */
    UUD;

    public boolean isUet() {
        return this != RC && this != UC && this != UD;
    }

    public boolean isDatagram() {
        return this == UD || this == UUD;
    }

    public boolean isReliable() {
        return this != UC && !isDatagram();
    }
}
