/** The conformance cases, as conversations of raw RoCE packets, and the rules that they check. They do no I/O. */
@NullMarked
package io.sluice.tools.nic.conform.script;

import org.jspecify.annotations.NullMarked;
