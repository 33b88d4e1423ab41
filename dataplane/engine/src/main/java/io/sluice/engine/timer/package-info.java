/** An engine's deadlines. */
@NullMarked
package io.sluice.engine.timer;

import org.jspecify.annotations.NullMarked;
