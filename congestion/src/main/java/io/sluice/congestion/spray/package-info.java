/** Which path each packet of a connection takes. */
@NullMarked
package io.sluice.congestion.spray;

import org.jspecify.annotations.NullMarked;
