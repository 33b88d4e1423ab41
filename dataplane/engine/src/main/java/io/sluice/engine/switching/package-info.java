/** The Ethernet switch: forwarding, QoS, flow control and mirroring. */
@NullMarked
package io.sluice.engine.switching;

import org.jspecify.annotations.NullMarked;
