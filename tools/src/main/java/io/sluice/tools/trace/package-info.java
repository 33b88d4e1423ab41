/** What can be done with a journal: summarise it, convert it, and run it again. */
@NullMarked
package io.sluice.tools.trace;

import org.jspecify.annotations.NullMarked;
