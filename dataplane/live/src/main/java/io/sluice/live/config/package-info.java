/** What a live node is told: its ports, threads and files. */
@NullMarked
package io.sluice.live.config;

import org.jspecify.annotations.NullMarked;
