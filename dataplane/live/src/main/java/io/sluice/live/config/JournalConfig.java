package io.sluice.live.config;

import java.nio.file.Path;

/**
 * How a switch is recorded.
 *
 * @param headersOnly whether to leave out the payloads of frames
 * @param limitBytes the most disk space to take, by deleting the oldest segments
 * @param configuration the switch's settings, as text from which a reader can make the same configuration again
 */
public record JournalConfig(Path directory, boolean headersOnly, long limitBytes, String configuration) {
    public static final long LEAST_LIMIT_BYTES = 4 << 20;
    public static final long NO_LIMIT = Long.MAX_VALUE;

    public JournalConfig {
        if (limitBytes < LEAST_LIMIT_BYTES) {
            throw new IllegalArgumentException("a journal needs at least " + LEAST_LIMIT_BYTES + " bytes");
        }
    }
}
