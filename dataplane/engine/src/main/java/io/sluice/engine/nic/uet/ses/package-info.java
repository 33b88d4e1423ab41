/** The semantic sublayer: endpoints, the meaning of each operation, and the matching of messages with buffers. */
@NullMarked
package io.sluice.engine.nic.uet.ses;

import org.jspecify.annotations.NullMarked;
