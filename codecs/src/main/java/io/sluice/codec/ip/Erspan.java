package io.sluice.codec.ip;

/**
 * The header of a mirrored frame inside {@link Gre}. Type I has none, and is told from type II by having no GRE
 * sequence number.
 *
 * <pre>
 *     0 | version:4 VLAN:12 | class:3 encapsulation or errors:2 truncated:1 session:10 |
 * II  4 | reserved:12 index:20 |
 * III 4 | timestamp:32 |
 *     8 | group tag:16 | PDU:1 frame type:5 hardware:6 direction:1 granularity:2 subheader:1 |
 * </pre>
 */
public final class Erspan {
    public static final int PROTOCOL_I_AND_II = 0x88BE;
    public static final int PROTOCOL_III = 0x22EB;

    public static final int VERSION_II = 1;
    public static final int VERSION_III = 2;
    public static final int LENGTH_II = 8;
    public static final int LENGTH_III = 12;
    public static final int SUBHEADER_LENGTH = 8;

    public static final int FLAGS_III_OFFSET = 10;
    public static final int FRAME_TYPE_MASK = 0x7C00;
    public static final int FRAME_TYPE_IP = 0x0800;
    public static final int HAS_SUBHEADER = 0x0001;

    private Erspan() {}
}
