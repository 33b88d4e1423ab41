/** Flow and congestion control for a sender of ready-made frames, put together from a switch port's own parts. */
@NullMarked
package io.sluice.engine.throttle;

import org.jspecify.annotations.NullMarked;
