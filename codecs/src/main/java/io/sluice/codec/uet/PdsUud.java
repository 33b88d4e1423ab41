package io.sluice.codec.uet;

/**
 * A UUD request. As the shortest PDS header, it also serves to read the prologue of any other.
 *
 * <pre>
 *   0 | prologue:9 | reserved:23 |
 * </pre>
 */
public final class PdsUud extends PdsHeader<PdsUud> {
    public static final int LENGTH = 4;

    public PdsUud() {
        super(LENGTH);
    }
}
