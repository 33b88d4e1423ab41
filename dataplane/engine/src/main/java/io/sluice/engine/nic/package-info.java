/** The software NIC, which joins a port to the transports. */
@NullMarked
package io.sluice.engine.nic;

import org.jspecify.annotations.NullMarked;
