/** The shapes of fabrics: who is joined to whom, and by what. */
@NullMarked
package io.sluice.fabric.topology;

import org.jspecify.annotations.NullMarked;
