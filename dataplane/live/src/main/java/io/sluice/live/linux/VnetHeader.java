package io.sluice.live.linux;

/**
 * The offsets and values of {@code struct virtio_net_hdr}, in the host's byte order. It comes before a frame, and says
 * what the kernel has left for a NIC to do.
 *
 * <pre>
 *  0 | flags:8 | segmentation:8 | header length:16 |
 *  4 | segment size:16 | checksum start:16 |
 *  8 | checksum offset:16 |
 * </pre>
 */
public final class VnetHeader {
    public static final int LENGTH = 10;

    public static final int FLAGS_OFFSET = 0;
    public static final int SEGMENTATION_OFFSET = 1;
    public static final int HEADER_LENGTH_OFFSET = 2;
    public static final int SEGMENT_SIZE_OFFSET = 4;
    public static final int CHECKSUM_START_OFFSET = 6;
    public static final int CHECKSUM_OFFSET_OFFSET = 8;

    public static final int NEEDS_CHECKSUM = 1;

    /** The bits of the segmentation field that give its kind. */
    public static final int KIND_MASK = 0x7F;

    public static final int TCP_IPV4 = 1;
    public static final int TCP_IPV6 = 4;
    public static final int UDP = 5;

    private VnetHeader() {}
}
