/** Patterns of traffic and collectives, each of which adds its flows to a graph. */
@NullMarked
package io.sluice.fabric.job;

import org.jspecify.annotations.NullMarked;
