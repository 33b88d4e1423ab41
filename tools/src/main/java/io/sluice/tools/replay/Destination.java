package io.sluice.tools.replay;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a replay goes. */
interface Destination {
    /**
     * What a replay did, even if a fault ended it.
     *
     * @param fault what stopped the reading, after the frames before it were sent
     */
    record Outcome(Summary summary, @Nullable IOException fault) {}

    /** Returns at the script's end, or soon after {@code stop} completes. */
    Outcome play(Script script, Console console, CompletableFuture<?> stop) throws IOException;
}
