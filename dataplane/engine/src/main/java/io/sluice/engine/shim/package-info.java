/** The missing half of a NIC, for hosts that have neither PFC nor DCQCN. */
@NullMarked
package io.sluice.engine.shim;

import org.jspecify.annotations.NullMarked;
