/** What a running switch shows to other processes: its counters file and its control socket, from both sides. */
@NullMarked
package io.sluice.live.stat;

import org.jspecify.annotations.NullMarked;
