/** Ultra Ethernet Transport 1.0: the headers of its packet delivery (PDS) and semantic (SES) sublayers, and its CRC. */
@NullMarked
package io.sluice.codec.uet;

import org.jspecify.annotations.NullMarked;
