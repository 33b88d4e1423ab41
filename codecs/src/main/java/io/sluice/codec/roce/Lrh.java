package io.sluice.codec.roce;

/**
 * The local route header, which starts a packet on an InfiniBand link. A VCRC follows the bytes that its length counts.
 *
 * <pre>
 *  0 | virtual lane:4 version:4 | service level:4 reserved:2 next header:2 | destination LID:16 |
 *  4 | reserved:5 length in words:11 | source LID:16 |
 * </pre>
 */
public final class Lrh {
    public static final int LENGTH = 8;
    public static final int VCRC_LENGTH = 2;

    public static final int NEXT_BTH = 2;
    public static final int NEXT_GRH = 3;
    public static final int WORDS_MASK = 0x07FF;

    public static final int VIRTUAL_LANE_OFFSET = 0;
    public static final int NEXT_HEADER_OFFSET = 1;
    public static final int DESTINATION_OFFSET = 2;
    public static final int WORDS_OFFSET = 4;
    public static final int SOURCE_OFFSET = 6;

    private Lrh() {}
}
