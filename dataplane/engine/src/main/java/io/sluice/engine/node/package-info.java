/** What the parts of one engine share. */
@NullMarked
package io.sluice.engine.node;

import org.jspecify.annotations.NullMarked;
