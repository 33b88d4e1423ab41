package io.sluice.live.port;

import io.sluice.engine.config.PortPlan;

/**
 * Whether a port's own buffers can keep it from losing frames.
 *
 * @param detail why not, or on what terms
 */
public record Coverage(boolean lossless, String detail) {
    /** RoCE's usual frame: a payload of 1,024 bytes, as it counts on a wire. */
    private static final int USUAL_FRAME_BYTES = 1_106;

    private static final int LEAST_WIRE_BYTES = PortPlan.wireBytes(0);

    /** How many of the shortest frames make these bytes. */
    static long mostFramesIn(long bytes) {
        return Math.ceilDiv(bytes, LEAST_WIRE_BYTES);
    }

    /** For a kernel queue of so many frames, which must hold what arrives in the reaction time. */
    static Coverage ofQueue(int frames, long reactionBytes) {
        long wireBytes = Math.ceilDiv(reactionBytes, frames);
        String least = (wireBytes - PortPlan.FRAMING_BYTES) + " bytes or more";
        if (wireBytes > USUAL_FRAME_BYTES) {
            return new Coverage(
                    false,
                    "its " + frames + " receive slots cover the reaction time only for frames of " + least
                            + "; lower the port's rate");
        }
        return new Coverage(true, wireBytes <= LEAST_WIRE_BYTES ? "" : "for bursts of frames of " + least);
    }
}
