/** Time in picoseconds, and the arithmetic between rates, bytes and time. */
@NullMarked
package io.sluice.congestion.time;

import org.jspecify.annotations.NullMarked;
