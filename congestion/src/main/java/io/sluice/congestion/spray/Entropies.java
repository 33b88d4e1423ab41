package io.sluice.congestion.spray;

import io.sluice.congestion.plugin.Settings;
import io.sluice.congestion.random.SeededRandom;

/** The entropy values of one destination: a block of dynamic UDP ports, drawn at random. */
final class Entropies {
    private static final int DYNAMIC_PORTS = 0xC000;
    private static final int MOST = 0x4000;

    private final SeededRandom random;
    private final int mask;
    private final int base;
    private int step;
    private int shuffle;

    Entropies(int count, SeededRandom random) {
        this.random = random;
        mask = count - 1;
        base = (DYNAMIC_PORTS | ((int) random.nextLong() & 0xFFFF)) & ~mask;
        shuffle = index(any());
    }

    /** Reads how many there are. */
    static int count(Settings settings) {
        int count = settings.integer("paths", 64, 1, MOST);
        settings.require(Integer.bitCount(count) == 1, "paths", "must be a power of two");
        return count;
    }

    int any() {
        return base | index((int) random.nextLong());
    }

    /** Each value once, and then each again in another order. */
    int next() {
        int entropy = base | (step ^ shuffle);
        step = (step + 1) & mask;
        if (step == 0) {
            shuffle = index(any());
        }
        return entropy;
    }

    boolean contains(int entropy) {
        return (entropy & ~mask) == base;
    }

    int index(int entropy) {
        return entropy & mask;
    }
}
