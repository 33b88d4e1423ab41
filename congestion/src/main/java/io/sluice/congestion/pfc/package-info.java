/** The arithmetic and timers of PAUSE and priority flow control. */
@NullMarked
package io.sluice.congestion.pfc;

import org.jspecify.annotations.NullMarked;
