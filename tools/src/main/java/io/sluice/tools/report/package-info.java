/** What a switch's settings, counters and tables look like to people and to scripts. */
@NullMarked
package io.sluice.tools.report;

import org.jspecify.annotations.NullMarked;
