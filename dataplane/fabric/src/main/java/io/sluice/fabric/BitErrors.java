package io.sluice.fabric;

import io.sluice.congestion.random.SeededRandom;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.frame.Frame;
import java.util.function.Predicate;

/** Picks the frames that independent bit errors spoil. It draws the gap to the next error, so clean frames cost little. */
final class BitErrors implements Predicate<Frame> {
    private static final int FCS_BYTES = 4;

    private final double logOfClean;
    private final SeededRandom random;
    private double cleanBits;

    BitErrors(double rate, long seed) {
        logOfClean = StrictMath.log1p(-rate);
        random = new SeededRandom(seed);
        draw();
    }

    @Override
    public boolean test(Frame frame) {
        cleanBits -= Byte.SIZE * (PortPlan.padded(frame.wireLength()) + FCS_BYTES);
        if (cleanBits >= 0) {
            return false;
        }
        draw();
        return true;
    }

    private void draw() {
        cleanBits = Math.floor(StrictMath.log(1 - random.nextDouble()) / logOfClean);
    }
}
