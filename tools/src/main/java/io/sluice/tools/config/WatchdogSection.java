package io.sluice.tools.config;

import io.sluice.engine.config.WatchdogConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import java.util.Optional;

/** {@code watchdog}. */
final class WatchdogSection {
    static final Section KEYS = new Section("watchdog");
    private static final Key<WatchdogConfig.Action> ACTION = KEYS.shorthandKey(
            "action",
            Words.choice(WatchdogConfig.Action.class),
            "`drop`",
            "What becomes of a queue's frames in a pause storm. `alert` only counts the storm.");
    private static final Key<Optional<Long>> DETECTION = KEYS.key(
            "detection",
            Values.TIMER.optional("auto"),
            "`auto`",
            "A queue that has frames and stays paused this long is in a storm. `auto` is 200ms or three of the port's"
                    + " longest pauses, whichever is longer.");
    private static final Key<Optional<Long>> RESTORATION = KEYS.key(
            "restoration",
            Values.TIMER.optional("auto"),
            "`auto`",
            "The storm ends after this long without a pause. `auto` is the detection time.");

    private WatchdogSection() {}

    static WatchdogConfig read(Fields fields, WatchdogConfig base) {
        return new WatchdogConfig(
                fields.get(ACTION, base.action()),
                fields.getOrNull(DETECTION, base.detectionPs()),
                fields.getOrNull(RESTORATION, base.restorationPs()));
    }
}
