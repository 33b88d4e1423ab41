/** Runs a program on a live NIC, for the commands of {@code sluice nic}. */
@NullMarked
package io.sluice.tools.nic;

import org.jspecify.annotations.NullMarked;
