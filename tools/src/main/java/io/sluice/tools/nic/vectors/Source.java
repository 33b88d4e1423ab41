package io.sluice.tools.nic.vectors;

import java.util.function.Function;

/** A case from which a vector can be made. */
record Source(String name, String summary, Function<Recipe, Vector> maker) {}
