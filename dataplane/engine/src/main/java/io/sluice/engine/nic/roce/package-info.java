/** RoCE's transport: reliable and unreliable connections, and datagrams. */
@NullMarked
package io.sluice.engine.nic.roce;

import org.jspecify.annotations.NullMarked;
