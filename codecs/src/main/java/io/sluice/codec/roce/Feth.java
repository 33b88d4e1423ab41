package io.sluice.codec.roce;

import io.sluice.codec.Header;

/**
 * The flush extended transport header.
 *
 * <pre>
 *   0 | reserved:26 | selectivity:2 | placement:4 |
 * </pre>
 */
public final class Feth extends Header {
    public static final int LENGTH = 4;

    public static final int SELECT_RANGE = 0;
    public static final int SELECT_REGION = 1;

    public static final int PLACE_GLOBAL_VISIBILITY = 1;
    public static final int PLACE_PERSISTENCE = 2;

    public static final int SELECTIVITY_OFFSET = 3;
    public static final int PLACEMENT_OFFSET = 3;

    public Feth() {
        super(LENGTH);
    }

    public int selectivity() {
        return u8(SELECTIVITY_OFFSET, 0x30);
    }

    public Feth selectivity(int value) {
        put8(SELECTIVITY_OFFSET, 0x30, value);
        return this;
    }

    /** A mask of the {@code PLACE_} bits. */
    public int placement() {
        return u8(PLACEMENT_OFFSET, 0x0F);
    }

    public Feth placement(int value) {
        put8(PLACEMENT_OFFSET, 0x0F, value);
        return this;
    }
}
