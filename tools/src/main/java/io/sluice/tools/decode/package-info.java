/** The forms in which {@code sluice decode} prints frames. */
@NullMarked
package io.sluice.tools.decode;

import org.jspecify.annotations.NullMarked;
