/** Loads a user's code, gives it its settings, watches it for faults, and traces congestion algorithms. */
@NullMarked
package io.sluice.tools.plugin;

import org.jspecify.annotations.NullMarked;
