/** The switch's settings as immutable records. One set serves live and simulated runs. */
@NullMarked
package io.sluice.engine.config;

import org.jspecify.annotations.NullMarked;
