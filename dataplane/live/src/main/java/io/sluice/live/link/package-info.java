/** The protocol between two Sluice nodes, without I/O: the envelope, and the state of one end. */
@NullMarked
package io.sluice.live.link;

import org.jspecify.annotations.NullMarked;
