/** Frames, the pool that they live in, and queues of them. */
@NullMarked
package io.sluice.engine.frame;

import org.jspecify.annotations.NullMarked;
