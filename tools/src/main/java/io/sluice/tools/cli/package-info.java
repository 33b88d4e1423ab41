/** The command line: one class for each command. Results go to standard output, and all else to standard error. */
@NullMarked
package io.sluice.tools.cli;

import org.jspecify.annotations.NullMarked;
