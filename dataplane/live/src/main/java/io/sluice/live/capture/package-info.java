/** Writes what mirrors show to pcapng files, away from the engine's thread. */
@NullMarked
package io.sluice.live.capture;

import org.jspecify.annotations.NullMarked;
