package io.sluice.tools.config.key;

import io.sluice.tools.config.tree.Place;

/** A value that remembers where it was written, for checks that compare it with others. */
public record Located<V>(V value, Place place) {}
