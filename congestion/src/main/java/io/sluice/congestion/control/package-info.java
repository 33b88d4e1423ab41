/** The door through which a NIC uses a congestion algorithm, ours or a user's. */
@NullMarked
package io.sluice.congestion.control;

import org.jspecify.annotations.NullMarked;
