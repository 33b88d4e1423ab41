package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * Ultra Ethernet's packet trimming: a UET packet that its lossy queue cannot admit is cut and queued in another class.
 *
 * @param keepBytes how much of the IP payload stays; at least {@link #LEAST_KEEP_BYTES}
 */
@RecordBuilder
public record TrimConfig(Set<Integer> trimmableDscps, int trimmedDscp, int lastHopDscp, int keepBytes)
        implements TrimConfigBuilder.With {

    /** The UDP header and the longest PDS request header. */
    public static final int LEAST_KEEP_BYTES = 24;

    public static final TrimConfig DEFAULT = new TrimConfig(Set.of(0), 8, 16, 64);

    public TrimConfig {
        trimmableDscps = Collections.unmodifiableSet(new TreeSet<>(trimmableDscps));
    }
}
