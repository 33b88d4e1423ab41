/** Accounting for a switch's shared buffer. It counts bytes, and holds no frames. */
@NullMarked
package io.sluice.congestion.buffer;

import org.jspecify.annotations.NullMarked;
