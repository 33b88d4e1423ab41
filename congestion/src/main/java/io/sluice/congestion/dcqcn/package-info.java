/** DCQCN's notification and reaction points (Zhu et al., SIGCOMM 2015), and NVIDIA's variant. */
@NullMarked
package io.sluice.congestion.dcqcn;

import org.jspecify.annotations.NullMarked;
