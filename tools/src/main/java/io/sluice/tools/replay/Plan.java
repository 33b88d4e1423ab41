package io.sluice.tools.replay;

/**
 * How long and how fast a replay runs.
 *
 * @param passes {@link #ENDLESS} for ever
 * @param limit the most frames, or {@link #ENDLESS}
 * @param durationNs or {@link #ENDLESS}
 * @param maxGapNs the longest wait between two frames, or 0
 * @param passesPerAddress how many passes share their addresses; {@link #ENDLESS} to leave them alone
 */
record Plan(
        Pace pace,
        long passes,
        long passDelayNs,
        long limit,
        long durationNs,
        long maxGapNs,
        long passesPerAddress,
        boolean preload) {
    static final long ENDLESS = Long.MAX_VALUE;
}
