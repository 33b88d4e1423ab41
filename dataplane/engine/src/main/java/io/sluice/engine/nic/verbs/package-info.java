/** What a program sees of a NIC: memory regions, queue pairs, work requests and completions. */
@NullMarked
package io.sluice.engine.nic.verbs;

import org.jspecify.annotations.NullMarked;
