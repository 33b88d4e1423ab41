/** What every command that reads or writes captures shares: opening them, filters, progress and output files. */
@NullMarked
package io.sluice.tools.capture;

import org.jspecify.annotations.NullMarked;
