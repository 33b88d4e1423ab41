package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * One of the eight priorities, which is also an egress queue on every port.
 *
 * @param weight its ETS share, 1 to 100, of what strict priorities leave; {@link #STRICT} to go first, highest first
 * @param ecn null for no marking
 * @param limit if lossy, the most that an egress queue holds; if lossless, the most that an ingress port holds before
 *     it pauses. It goes by the egress port's rate, and the buffer's dynamic threshold may be lower.
 */
@RecordBuilder
public record PriorityConfig(
        boolean lossless, int weight, @Nullable EcnConfig ecn, Depth limit) implements PriorityConfigBuilder.With {

    public static final int STRICT = 0;

    /** Its limit is twice DCQCN's kmax, so that marking acts well before pauses or drops. */
    public static final PriorityConfig LOSSY = new PriorityConfig(false, 50, null, Depth.ofBdps(1.6));
}
