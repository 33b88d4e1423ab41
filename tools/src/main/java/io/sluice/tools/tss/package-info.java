/** The files of Ultra Ethernet's encryption: the keys, and the record of the counters that have been used. */
@NullMarked
package io.sluice.tools.tss;

import org.jspecify.annotations.NullMarked;
