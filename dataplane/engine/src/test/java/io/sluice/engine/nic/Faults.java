package io.sluice.engine.nic;

import io.sluice.congestion.time.Picos;
import java.util.random.RandomGenerator;

/** The chance of each fault, for each RDMA frame. A reordered frame comes up to {@code latePs} late. */
public record Faults(
        double loss, double duplication, double reordering, double corruption, double marking, long latePs) {
    public static final Faults NONE = new Faults(0, 0, 0, 0, 0, 1);
    public static final Faults BLACK_HOLE = new Faults(1, 0, 0, 0, 0, 1);

    /** Each kind is absent from half of the mixes. */
    public static Faults random(RandomGenerator random) {
        return new Faults(
                chance(random, 0.06),
                chance(random, 0.05),
                chance(random, 0.1),
                chance(random, 0.03),
                chance(random, 0.2),
                random.nextLong(1, 60) * Picos.MICROSECOND);
    }

    private static double chance(RandomGenerator random, double most) {
        return random.nextBoolean() ? 0 : random.nextDouble(most);
    }
}
