/** Edits frames by tcprewrite's flags and by field, keeping their checksums as good or bad as they were. */
@NullMarked
package io.sluice.tools.rewrite;

import org.jspecify.annotations.NullMarked;
