/** Text for people: quantities with units, tables, and outside text made safe to print. */
@NullMarked
package io.sluice.tools.text;

import org.jspecify.annotations.NullMarked;
