/** What the hosts of a simulation send, and the record of how each flow fared. */
@NullMarked
package io.sluice.fabric.workload;

import org.jspecify.annotations.NullMarked;
