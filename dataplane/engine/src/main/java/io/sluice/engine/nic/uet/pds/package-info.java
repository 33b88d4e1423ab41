/** The packet delivery sublayer: contexts, acknowledgements, resending, and the consent of congestion control. */
@NullMarked
package io.sluice.engine.nic.uet.pds;

import org.jspecify.annotations.NullMarked;
