/** Seeded chance: the only randomness that engines may use. */
@NullMarked
package io.sluice.congestion.random;

import org.jspecify.annotations.NullMarked;
