package io.sluice.codec.ethernet;

/**
 * The TLVs of DCBX (IEEE 802.1Qaz), which are {@link Lldp}'s with the OUI of IEEE 802.1. Offsets count from the body.
 *
 * <pre>
 * ETS          0 | willing:1 CBS:1 reserved:3 classes:3 | 1 class of each priority:4 | 5 percent:8 each | 13 algorithm:8 each
 * PFC          0 | willing:1 MACsec bypass:1 reserved:2 classes:4 | 1 enabled:8, bit n for priority n
 * application  0 | reserved:8 | entries of | priority:3 reserved:2 selector:3 | protocol:16 |
 * </pre>
 */
public final class Dcbx {
    public static final int ETS_CONFIGURATION = 0x09;
    public static final int ETS_RECOMMENDATION = 0x0A;
    public static final int PFC = 0x0B;
    public static final int APPLICATION = 0x0C;

    public static final int FLAGS_OFFSET = 0;
    public static final int CLASSES_OFFSET = 1;
    public static final int PERCENTS_OFFSET = 5;
    public static final int ALGORITHMS_OFFSET = 13;
    public static final int ENABLED_OFFSET = 1;
    public static final int ENTRIES_OFFSET = 1;
    public static final int ENTRY_LENGTH = 3;

    private Dcbx() {}
}
