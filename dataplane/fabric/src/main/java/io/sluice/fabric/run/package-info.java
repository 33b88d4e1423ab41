/** One run of a scenario: its loop, what it watches, and what it finds. */
@NullMarked
package io.sluice.fabric.run;

import org.jspecify.annotations.NullMarked;
