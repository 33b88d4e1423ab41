/** A simulation's scenario file, with its jobs, failures and variants, and the files of traffic that it can name. */
@NullMarked
package io.sluice.tools.config.scenario;

import org.jspecify.annotations.NullMarked;
