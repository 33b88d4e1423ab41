/** Runs scenarios, one at a time or as a sweep, and writes what they come to as text, JSON and CSV. */
@NullMarked
package io.sluice.tools.simulate;

import org.jspecify.annotations.NullMarked;
