/** The InfiniBand transport as RoCE carries it: headers, opcodes, PSNs and the ICRC. */
@NullMarked
package io.sluice.codec.roce;

import org.jspecify.annotations.NullMarked;
