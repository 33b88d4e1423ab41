/**
 * The demonstration: an incast through a live switch, over UDP links on loopback. Each host is a minimal sender or
 * receiver behind a two-port switch, which gives it PFC, credits and DCQCN.
 */
@NullMarked
package io.sluice.tools.demo;

import org.jspecify.annotations.NullMarked;
