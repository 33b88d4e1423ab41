package io.sluice.congestion.pfc;

import io.sluice.congestion.time.Pacer;

/** Pause times. A quantum is 512 bit times. */
public final class Quanta {
    public static final int MOST = 0xFFFF;

    private static final int BYTES = 64;

    private Quanta() {}

    public static long durationPs(int quanta, long rateBps) {
        return Pacer.durationPs((long) quanta * BYTES, rateBps);
    }
}
