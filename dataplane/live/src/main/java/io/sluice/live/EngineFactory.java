package io.sluice.live;

import io.sluice.engine.Engine;
import io.sluice.engine.Links;
import io.sluice.engine.frame.FramePool;

/** Makes the engine of a {@link LiveNode}. */
@FunctionalInterface
public interface EngineFactory<E extends Engine> {
    E create(FramePool pool, Links links, long startPs);
}
