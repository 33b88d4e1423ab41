package io.sluice.codec.uet;

/**
 * The header of an encrypted packet. It is followed by the encrypted PDS header and the rest, and a 16-byte tag.
 *
 * <pre>
 *  0 | type:5 has source:1 reserved:1 association:1 | secure domain:24 |
 *  4 | source:32 |                                    only with "has source"
 *    | epoch:16 | counter:48 |
 * </pre>
 */
public final class Tss {
    public static final int LENGTH = 12;
    public static final int LENGTH_WITH_SOURCE = 16;

    public static final int HAS_SOURCE = 0x04;
    public static final int ASSOCIATION = 0x01;

    public static final int FLAGS_OFFSET = 0;
    public static final int DOMAIN_OFFSET = 1;
    public static final int SOURCE_OFFSET = 4;

    private Tss() {}
}
