/** The messages of the RDMA connection manager, which travel in management datagrams to QP 1. */
@NullMarked
package io.sluice.codec.roce.cm;

import org.jspecify.annotations.NullMarked;
