/** What every codec shares: the base of the flyweights, and feeding a checksum from a buffer. */
@NullMarked
package io.sluice.codec;

import org.jspecify.annotations.NullMarked;
