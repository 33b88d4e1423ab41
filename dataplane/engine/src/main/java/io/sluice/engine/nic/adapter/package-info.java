/** What the transports of one NIC share: its port, its turn-taking, its clock and its memory. */
@NullMarked
package io.sluice.engine.nic.adapter;

import org.jspecify.annotations.NullMarked;
