/** The door through which a user's code sees and changes frames, in a switch or a NIC. */
@NullMarked
package io.sluice.engine.offload;

import org.jspecify.annotations.NullMarked;
