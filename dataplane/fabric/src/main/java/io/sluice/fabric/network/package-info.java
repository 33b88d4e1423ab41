/** Turns a topology into switches and NICs with addresses and routes, and breaks and mends it. */
@NullMarked
package io.sluice.fabric.network;

import org.jspecify.annotations.NullMarked;
