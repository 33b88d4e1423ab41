/** IPv4, IPv6, their addresses and checksums, and the common protocols on top of them. */
@NullMarked
package io.sluice.codec.ip;

import org.jspecify.annotations.NullMarked;
