/** Saving and restoring an engine's state. */
@NullMarked
package io.sluice.congestion.state;

import org.jspecify.annotations.NullMarked;
