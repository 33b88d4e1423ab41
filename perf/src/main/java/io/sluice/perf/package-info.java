/** JMH benchmarks. The script perf/engine runs them beside DPDK. */
@NullMarked
package io.sluice.perf;

import org.jspecify.annotations.NullMarked;
