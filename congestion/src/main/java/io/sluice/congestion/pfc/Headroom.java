package io.sluice.congestion.pfc;

import io.sluice.congestion.time.Pacer;

/** What can still arrive on a port after it has decided to pause a priority. */
public final class Headroom {
    /** A pause frame with its FCS, preamble and gap. */
    private static final int PAUSE_FRAME_BYTES = 84;

    private Headroom() {}

    /**
     * Beside the bytes on their way during the loop, three frames count: the one that crossed the threshold, the one
     * that the pause frame waits behind, and the one that the peer had just begun.
     *
     * @param loopPs the cable's round trip and the time that both ends take to react
     * @param maxFrameBytes with FCS, preamble and gap
     */
    public static long bytes(long rateBps, long loopPs, int maxFrameBytes) {
        return Pacer.bytesIn(loopPs, rateBps) + 3L * maxFrameBytes + PAUSE_FRAME_BYTES;
    }
}
