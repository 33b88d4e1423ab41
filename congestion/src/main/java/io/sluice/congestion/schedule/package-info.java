/** Choosing which of a port's queues sends next. */
@NullMarked
package io.sluice.congestion.schedule;

import org.jspecify.annotations.NullMarked;
