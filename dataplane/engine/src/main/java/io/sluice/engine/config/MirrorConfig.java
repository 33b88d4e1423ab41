package io.sluice.engine.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies what some ports receive or send, as it is on their wire.
 *
 * @param toPort a port that then carries nothing else; null to hand the frames to the driver's capture
 */
public record MirrorConfig(
        List<String> ports, Direction direction, @Nullable String toPort) {
    /** Which of a port's frames are copied. */
    public enum Direction {
        RX,
        TX,
        BOTH
    }

    public MirrorConfig {
        ports = List.copyOf(ports);
    }
}
