/** Following RoCE connections from their frames alone. */
@NullMarked
package io.sluice.engine.roce;

import org.jspecify.annotations.NullMarked;
