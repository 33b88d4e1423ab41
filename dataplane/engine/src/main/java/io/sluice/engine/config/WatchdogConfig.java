package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The PFC watchdog. A storm is a queue that has frames and stays paused for the detection time. The port then ignores
 * that priority's pauses until none has come for the restoration time.
 *
 * @param detectionPs null for 200 ms or three of the port's longest pauses, whichever is longer
 * @param restorationPs null for the detection time
 */
@RecordBuilder
public record WatchdogConfig(
        Action action, @Nullable Long detectionPs, @Nullable Long restorationPs) implements WatchdogConfigBuilder.With {

    public static final WatchdogConfig DEFAULT = new WatchdogConfig(Action.DROP, null, null);

    /** What becomes of the queue's frames during a storm. */
    public enum Action {
        DROP,
        FORWARD,
        /** The storm is counted, and the pauses are still obeyed. */
        ALERT,
        OFF
    }
}
