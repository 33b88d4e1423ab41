/** Connects to someone else's RoCE endpoint, runs the conformance cases against it, and reports. */
@NullMarked
package io.sluice.tools.nic.conform;

import org.jspecify.annotations.NullMarked;
