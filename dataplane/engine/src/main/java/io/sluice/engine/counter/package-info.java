/** The counters of an engine's ports, declared once with their units and meanings. */
@NullMarked
package io.sluice.engine.counter;

import org.jspecify.annotations.NullMarked;
