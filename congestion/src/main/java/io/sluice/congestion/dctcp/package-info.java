/** DCTCP (Alizadeh et al., SIGCOMM 2010). */
@NullMarked
package io.sluice.congestion.dctcp;

import org.jspecify.annotations.NullMarked;
