package io.sluice.engine.nic.uet.pds;

import io.sluice.engine.frame.Frame;
import io.sluice.engine.table.Ring;
import org.jspecify.annotations.Nullable;

/** What a target knows of the PSNs beyond its cumulative one. It stays empty while packets come in order. */
final class Arrivals {
    /** One PSN. */
    static final class Arrival {
        boolean done;

        /** Its frame, while it waits for earlier packets. */
        @Nullable
        Frame held;

        /** Whether its response is kept, until it is cleared. */
        boolean guaranteed;

        @Nullable
        Response response;

        @Nullable
        Reassembly ended;

        boolean isPresent() {
            return done || held != null;
        }
    }

    /** CACK_PSN. */
    int cumulative;

    /** The first PSN that is not done. */
    int expected;

    private final Ring<Arrival> ring = new Ring<>(Integer.MAX_VALUE, Arrival::new);
    private int clearPsn;

    void reset(int startPsn) {
        cumulative = startPsn - 1;
        clearPsn = cumulative;
        expected = startPsn;
        ring.clear();
    }

    int size() {
        return ring.size();
    }

    /** Whether packets beyond the expected one have come. */
    boolean hasGap() {
        return cumulative + 1 + ring.size() != expected;
    }

    @Nullable
    Arrival get(int psn) {
        int at = psn - cumulative - 1;
        return at >= 0 && at < ring.size() ? ring.get(at) : null;
    }

    /** The record of a PSN in range, made if need be. */
    Arrival reach(int psn) {
        while (ring.size() < psn - cumulative) {
            Arrival fresh = ring.add();
            fresh.done = false;
            fresh.held = null;
            fresh.guaranteed = false;
            fresh.ended = null;
        }
        return ring.get(psn - cumulative - 1);
    }

    /** The initiator has all responses up to this PSN. It cannot have any that were not given. */
    void clear(int psn) {
        if (psn - clearPsn > 0 && psn - expected < 0) {
            clearPsn = psn;
            advance();
        }
    }

    /** Moves the cumulative PSN over what is done and need not be kept. */
    void advance() {
        while (!ring.isEmpty() && expected - cumulative > 1 && (!ring.get(0).guaranteed || clearPsn - cumulative > 0)) {
            ring.remove();
            cumulative++;
        }
        clearPsn = clearPsn - cumulative < 0 ? cumulative : clearPsn;
    }

    /** Bit i is set if the packet {@code first + i} has come. The first must be no earlier than the cumulative PSN. */
    long bitmap(int first) {
        long bits = first == cumulative ? 1 : 0;
        int offset = first - cumulative - 1;
        for (int at = Math.max(0, offset); at < Math.min(ring.size(), offset + Long.SIZE); at++) {
            bits |= ring.get(at).isPresent() ? 1L << (at - offset) : 0;
        }
        return bits;
    }
}
