/** NSCC, the sender's window of Ultra Ethernet. */
@NullMarked
package io.sluice.congestion.nscc;

import org.jspecify.annotations.NullMarked;
