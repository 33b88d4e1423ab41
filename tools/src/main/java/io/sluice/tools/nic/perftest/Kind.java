package io.sluice.tools.nic.perftest;

import java.util.Locale;

/** One of perftest's programs. */
public enum Kind {
    WRITE_BW,
    READ_BW,
    SEND_BW,
    ATOMIC_BW,
    WRITE_LAT,
    READ_LAT,
    SEND_LAT,
    ATOMIC_LAT;

    boolean isLatency() {
        return this == WRITE_LAT || this == READ_LAT || this == SEND_LAT || this == ATOMIC_LAT;
    }

    boolean isWrite() {
        return this == WRITE_BW || this == WRITE_LAT;
    }

    boolean isRead() {
        return this == READ_BW || this == READ_LAT;
    }

    boolean isSend() {
        return this == SEND_BW || this == SEND_LAT;
    }

    boolean isAtomic() {
        return this == ATOMIC_BW || this == ATOMIC_LAT;
    }

    /** Whether each end answers the other's message with its own, so that half the round trip is reported. */
    boolean isPingPong() {
        return this == WRITE_LAT || this == SEND_LAT;
    }

    String command() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
