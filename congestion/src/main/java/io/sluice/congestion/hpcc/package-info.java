/** HPCC (Li et al., SIGCOMM 2019). */
@NullMarked
package io.sluice.congestion.hpcc;

import org.jspecify.annotations.NullMarked;
