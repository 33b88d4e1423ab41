/** Pages of figures, tables and charts, each in one HTML file that loads nothing. Start at {@link io.sluice.tools.html.Page}. */
@NullMarked
package io.sluice.tools.html;

import org.jspecify.annotations.NullMarked;
