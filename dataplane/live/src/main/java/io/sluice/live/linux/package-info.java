/** The Linux calls and kernel structures that ports need and Java lacks, through the foreign function API. */
@NullMarked
package io.sluice.live.linux;

import org.jspecify.annotations.NullMarked;
