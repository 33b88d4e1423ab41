/** RDMA CM: connection set-up by datagrams between the queue pairs numbered 1, as Linux's rdma_cm does it. */
@NullMarked
package io.sluice.engine.nic.cm;

import org.jspecify.annotations.NullMarked;
