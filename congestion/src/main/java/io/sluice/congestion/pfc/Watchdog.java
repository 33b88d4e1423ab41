package io.sluice.congestion.pfc;

import io.sluice.congestion.state.Snapshot;

/**
 * Watches one egress queue for a pause storm: frames held by a pause that does not let up for the detection time. The
 * storm is over once no pause has come for the restoration time.
 */
public final class Watchdog {
    private final long detectionPs;
    private final long restorationPs;
    private State state = State.CLEAR;
    private long deadlinePs;

    private enum State {
        CLEAR,
        STUCK,
        STORM
    }

    public Watchdog(long detectionPs, long restorationPs) {
        this.detectionPs = detectionPs;
        this.restorationPs = restorationPs;
    }

    /** Says whether the queue now has frames and is paused. */
    public void onStuck(long nowPs, boolean stuck) {
        if (state == State.CLEAR && stuck) {
            state = State.STUCK;
            deadlinePs = nowPs + detectionPs;
        } else if (state == State.STUCK && !stuck) {
            state = State.CLEAR;
        }
    }

    public void onPause(long nowPs) {
        if (state == State.STORM) {
            deadlinePs = nowPs + restorationPs;
        }
    }

    /** Whether {@link #onDeadline} must be called at {@link #deadlinePs}. */
    public boolean hasDeadline() {
        return state != State.CLEAR;
    }

    public long deadlinePs() {
        return deadlinePs;
    }

    /** Begins a storm, or ends one. */
    public void onDeadline() {
        state = state == State.STUCK ? State.STORM : State.CLEAR;
        deadlinePs += restorationPs;
    }

    public boolean isStorm() {
        return state == State.STORM;
    }

    public void transfer(Snapshot snapshot) {
        deadlinePs = snapshot.of(deadlinePs);
        state = snapshot.of(state, State.values());
    }
}
