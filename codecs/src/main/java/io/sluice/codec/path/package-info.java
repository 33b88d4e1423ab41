/** What switches write on a passing packet: CSIG tags, and IOAM traces in a network service header. */
@NullMarked
package io.sluice.codec.path;

import org.jspecify.annotations.NullMarked;
