/** One port's queues and flow control: scheduling, shaping, marking, pauses and credits. */
@NullMarked
package io.sluice.engine.port;

import org.jspecify.annotations.NullMarked;
