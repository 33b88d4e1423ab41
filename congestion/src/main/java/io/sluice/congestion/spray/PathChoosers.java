package io.sluice.congestion.spray;

import io.sluice.congestion.random.SeededRandom;

/** A spraying method with its settings, which makes a chooser for each destination. */
@FunctionalInterface
public interface PathChoosers {
    /** Makes a chooser. All of its chance must come from the source given. */
    PathChooser create(SeededRandom random);
}
