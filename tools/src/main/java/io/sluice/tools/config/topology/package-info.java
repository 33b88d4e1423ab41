/** The parts of a scenario's topology: shapes, links by name, and htsim's and HPCC's files. */
@NullMarked
package io.sluice.tools.config.topology;

import org.jspecify.annotations.NullMarked;
