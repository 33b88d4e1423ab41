package io.sluice.codec.ip;

import io.sluice.codec.Header;

/**
 * The VXLAN header (RFC 7348 section 5). An Ethernet frame follows it.
 *
 * <pre>
 *   0 | reserved:4 | vni valid:1 | reserved:27 |
 *   4 | vni:24 | reserved:8 |
 * </pre>
 */
public final class Vxlan extends Header {
    public static final int LENGTH = 8;

    public static final int VNI_VALID_OFFSET = 0;
    public static final int VNI_OFFSET = 4;

    public Vxlan() {
        super(LENGTH);
    }

    public boolean vniValid() {
        return flag(VNI_VALID_OFFSET, 0x08);
    }

    public Vxlan vniValid(boolean value) {
        putFlag(VNI_VALID_OFFSET, 0x08, value);
        return this;
    }

    public int vni() {
        return u32(VNI_OFFSET, 0xFFFFFF00);
    }

    public Vxlan vni(int value) {
        put32(VNI_OFFSET, 0xFFFFFF00, value);
        return this;
    }
}
