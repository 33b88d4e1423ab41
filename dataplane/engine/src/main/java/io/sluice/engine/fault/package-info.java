/** Fault rules: a switch loses, damages, repeats and holds back the frames that it is told to. */
@NullMarked
package io.sluice.engine.fault;

import org.jspecify.annotations.NullMarked;
