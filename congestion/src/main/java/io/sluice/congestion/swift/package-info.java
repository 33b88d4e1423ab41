/** Swift (Kumar et al., SIGCOMM 2020). */
@NullMarked
package io.sluice.congestion.swift;

import org.jspecify.annotations.NullMarked;
