/** Whole frames: finding their layers, and building them. */
@NullMarked
package io.sluice.codec.frame;

import org.jspecify.annotations.NullMarked;
