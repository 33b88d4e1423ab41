/** The common part of Wireshark's display filter language, compiled to tests on dissected frames. */
@NullMarked
package io.sluice.codec.filter;

import org.jspecify.annotations.NullMarked;
