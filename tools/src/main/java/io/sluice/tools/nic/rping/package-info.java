/** A peer for rdma-core's rping. */
@NullMarked
package io.sluice.tools.nic.rping;

import org.jspecify.annotations.NullMarked;
