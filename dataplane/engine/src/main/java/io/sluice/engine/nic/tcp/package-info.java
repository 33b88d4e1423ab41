/** Enough TCP for the exchanges by which RDMA programs set up their connections. */
@NullMarked
package io.sluice.engine.nic.tcp;

import org.jspecify.annotations.NullMarked;
