/** Feeds an engine its inputs by the wall clock, on the ports' thread or on its own. */
@NullMarked
package io.sluice.live.drive;

import org.jspecify.annotations.NullMarked;
