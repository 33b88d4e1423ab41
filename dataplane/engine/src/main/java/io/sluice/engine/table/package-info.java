/** Hash tables that traffic cannot grow past a bound. */
@NullMarked
package io.sluice.engine.table;

import org.jspecify.annotations.NullMarked;
