package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Link-level retry on one port. Both ends need it.
 *
 * @param bufferBytes the most that may await acknowledgement, but for one frame; null to compute it
 * @param timeoutPs the silence after which the buffer is sent again; null to compute it
 * @param replays how often that may happen without progress before the buffer is flushed; or {@link #UNLIMITED}
 * @param maxAgePs a replay that would start with a frame older than this flushes instead; 0 for no limit
 * @param ackSpacingBytes acknowledgements are about this much of the link's time apart
 * @param inInit what becomes of new frames until the peer has answered INIT
 * @param inFlush and after a flush, if there is no new INIT
 * @param reinit whether a flush is followed by INIT
 * @param firstSequence the number of the first frame
 */
@RecordBuilder
public record RetryConfig(
        @Nullable Long bufferBytes,
        @Nullable Long timeoutPs,
        int replays,
        long maxAgePs,
        int ackSpacingBytes,
        Meanwhile inInit,
        Meanwhile inFlush,
        boolean reinit,
        int firstSequence)
        implements RetryConfigBuilder.With {
    public static final int UNLIMITED = 255;
    public static final RetryConfig DEFAULT =
            new RetryConfig(null, null, 32, 0, 2_048, Meanwhile.BLOCK, Meanwhile.UNPROTECTED, true, 0);

    /** What becomes of frames while they cannot be protected. */
    public enum Meanwhile {
        BLOCK,
        DISCARD,
        UNPROTECTED
    }
}
