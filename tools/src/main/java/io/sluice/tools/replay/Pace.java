package io.sluice.tools.replay;

/** How fast a replay goes. */
sealed interface Pace {
    /** The recorded gaps, this many times as fast. */
    record Recorded(double multiplier) implements Pace {}

    /** So many frames a second, in bursts of this many. */
    record Frames(double perSecond, long burst) implements Pace {}

    /** So many bits a second, counted over the frames' bytes. */
    record Bits(double perSecond) implements Pace {}

    record Top() implements Pace {}
}
