package io.sluice.codec.uet;

import io.sluice.codec.Header;

/**
 * The prologue with which every PDS header starts. {@link Pds} has its numbers.
 *
 * <pre>
 *   0 | type:5 | next header:4 | flags:7 |
 * </pre>
 *
 * @param <H> the subclass, which setters return
 */
public abstract class PdsHeader<H extends PdsHeader<H>> extends Header {
    public static final int TYPE_OFFSET = 0;
    public static final int NEXT_HEADER_OFFSET = 0;

    PdsHeader(int fixedLength) {
        super(fixedLength);
    }

    public int type() {
        return u8(TYPE_OFFSET, 0xF8);
    }

    public H type(int value) {
        put8(TYPE_OFFSET, 0xF8, value);
        return self();
    }

    /** The form of the SES header that follows; see {@link Ses}. */
    public int nextHeader() {
        return u16(NEXT_HEADER_OFFSET, 0x0780);
    }

    public H nextHeader(int value) {
        put16(NEXT_HEADER_OFFSET, 0x0780, value);
        return self();
    }

    @SuppressWarnings("unchecked")
    private H self() {
        return (H) this;
    }
}
