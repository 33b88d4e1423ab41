package io.sluice.codec.roce;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sluice.codec.ChecksumFeed;
import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Udp;
import java.util.zip.CRC32;
import org.agrona.DirectBuffer;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * The invariant CRC that ends every RoCE packet: CRC-32 over eight bytes of ones and the packet from its IP header or
 * GRH on, with the fields that a router may change taken as ones. An instance is reusable and not thread-safe.
 *
 * <p>Every method takes a frame whose layout says {@link Transport#ROCE} and which is stored up to {@link
 * FrameLayout#end}.
 */
public final class Icrc {
    public static final int LENGTH = 4;

    private static final int PREFIX_LENGTH = 8;

    /** Up to this length, copying the packet to mask it is cheaper than a second call of the CRC. */
    private static final int SHORT_PACKET = 256;

    // The variant bits in the first eight bytes of each header.
    private static final long IPV4_VARIANT = 0x00FF_0000_0000_0000L;
    private static final long IPV6_VARIANT = 0x0FFF_FFFF_0000_00FFL;

    private final CRC32 crc = new CRC32();
    private final ChecksumFeed feed = new ChecksumFeed();
    private final ExpandableArrayBuffer masked = new ExpandableArrayBuffer(PREFIX_LENGTH + SHORT_PACKET);

    /** The ICRC that the frame should have. The frame is only read. */
    public int compute(DirectBuffer buffer, int offset, FrameLayout layout) {
        int start = offset + layout.networkOffset();
        int length = layout.end() - LENGTH - layout.networkOffset();
        int bth = layout.rdmaOffset() - layout.networkOffset();
        int copied = length <= SHORT_PACKET ? length : bth + Bth.LENGTH;
        masked.putLong(0, -1L);
        masked.putBytes(PREFIX_LENGTH, buffer, start, copied);
        boolean ipv4 = layout.network() == Network.IPV4;
        masked.putLong(
                PREFIX_LENGTH, buffer.getLong(start, BIG_ENDIAN) | (ipv4 ? IPV4_VARIANT : IPV6_VARIANT), BIG_ENDIAN);
        if (ipv4) {
            masked.putByte(PREFIX_LENGTH + Ipv4.TTL_OFFSET, (byte) -1);
            masked.putShort(PREFIX_LENGTH + Ipv4.CHECKSUM_OFFSET, (short) -1);
        }
        if (layout.network() != Network.GRH) {
            masked.putShort(PREFIX_LENGTH + bth - Udp.LENGTH + Udp.CHECKSUM_OFFSET, (short) -1);
        }
        masked.putByte(PREFIX_LENGTH + bth + Bth.FECN_OFFSET, (byte) -1);
        crc.reset();
        crc.update(masked.byteArray(), 0, PREFIX_LENGTH + copied);
        if (copied < length) {
            feed.update(crc, buffer, start + copied, length - copied);
        }
        return (int) crc.getValue();
    }

    public boolean verify(DirectBuffer buffer, int offset, FrameLayout layout) {
        return compute(buffer, offset, layout) == stored(buffer, offset, layout);
    }

    /** Computes the ICRC and writes it. A UDP checksum that is not zero covers it, and is left to the caller. */
    public void store(MutableDirectBuffer buffer, int offset, FrameLayout layout) {
        buffer.putInt(offset + layout.end() - LENGTH, compute(buffer, offset, layout), LITTLE_ENDIAN);
    }

    /** The ICRC that the frame has. It travels least significant byte first, so Wireshark shows it reversed. */
    public static int stored(DirectBuffer buffer, int offset, FrameLayout layout) {
        return buffer.getInt(offset + layout.end() - LENGTH, LITTLE_ENDIAN);
    }
}
