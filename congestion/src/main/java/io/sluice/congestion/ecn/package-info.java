/** Deciding which packets get an ECN mark. */
@NullMarked
package io.sluice.congestion.ecn;

import org.jspecify.annotations.NullMarked;
