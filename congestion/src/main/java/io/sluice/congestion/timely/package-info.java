/** TIMELY (Mittal et al., SIGCOMM 2015). */
@NullMarked
package io.sluice.congestion.timely;

import org.jspecify.annotations.NullMarked;
