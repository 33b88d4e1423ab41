package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * The bounds of the tables and queues that traffic can fill.
 *
 * @param addresses learned MAC addresses
 * @param neighbours ARP and neighbour entries
 * @param shimQps QPs that each shim tracks, counting both ends of a connection
 * @param shimQueueBytes held by a shim for one QP
 * @param shimBytes held by one shim in all
 */
@RecordBuilder
public record Limits(int addresses, int neighbours, int shimQps, long shimQueueBytes, long shimBytes)
        implements LimitsBuilder.With {

    public static final Limits DEFAULT = new Limits(65_536, 16_384, 8_192, 4 << 20, 32 << 20);
}
