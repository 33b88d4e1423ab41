/** Draws a fabric of any shape and size, coloured by what its ports saw. */
@NullMarked
package io.sluice.tools.simulate.drawing;

import org.jspecify.annotations.NullMarked;
