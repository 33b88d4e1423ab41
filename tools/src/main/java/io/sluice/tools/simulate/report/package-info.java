/** The HTML reports of one simulation and of a comparison. */
@NullMarked
package io.sluice.tools.simulate.report;

import org.jspecify.annotations.NullMarked;
