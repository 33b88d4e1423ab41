/** Capture files: streaming readers and writers of pcap and pcapng. */
@NullMarked
package io.sluice.codec.capture;

import org.jspecify.annotations.NullMarked;
