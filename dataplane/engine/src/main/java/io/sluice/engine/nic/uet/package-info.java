/** Ultra Ethernet's transport. */
@NullMarked
package io.sluice.engine.nic.uet;

import org.jspecify.annotations.NullMarked;
