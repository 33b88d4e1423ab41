package io.sluice.codec.roce;

import io.sluice.codec.ChecksumFeed;
import java.util.zip.CRC32;
import org.agrona.DirectBuffer;

/** The two CRCs of an InfiniBand link that RoCE lacks. Both travel least significant byte first. Not thread-safe. */
public final class LinkCrcs {
    private static final int VCRC_POLYNOMIAL = 0xD008;

    private final CRC32 crc = new CRC32();
    private final ChecksumFeed feed = new ChecksumFeed();

    /** The ICRC of a packet without a GRH, from its LRH up to {@code end}. With a GRH it is that of RoCEv1. */
    public int localIcrc(DirectBuffer buffer, int lrh, int end) {
        int fecn = lrh + Lrh.LENGTH + Bth.FECN_OFFSET;
        crc.reset();
        crc.update(buffer.getByte(lrh) | 0xF0);
        feed.update(crc, buffer, lrh + 1, fecn - lrh - 1);
        crc.update(0xFF);
        feed.update(crc, buffer, fecn + 1, end - fecn - 1);
        return (int) crc.getValue();
    }

    /** The VCRC of the bytes from the LRH through the ICRC. */
    public static int vcrc(DirectBuffer buffer, int lrh, int end) {
        int value = 0xFFFF;
        for (int at = lrh; at < end; at++) {
            value ^= buffer.getByte(at) & 0xFF;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                value = (value >>> 1) ^ (-(value & 1) & VCRC_POLYNOMIAL);
            }
        }
        return value ^ 0xFFFF;
    }
}
