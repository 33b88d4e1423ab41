package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * The buffer that all ports share. Headroom comes on top of it.
 *
 * @param losslessAlpha a lossless ingress group may hold this many times the free buffer before it pauses
 * @param lossyAlpha a lossy egress queue may hold this many times the free buffer
 */
@RecordBuilder
public record BufferConfig(long sharedBytes, double losslessAlpha, double lossyAlpha)
        implements BufferConfigBuilder.With {

    public static final BufferConfig DEFAULT = new BufferConfig(16 << 20, 1, 1);
}
