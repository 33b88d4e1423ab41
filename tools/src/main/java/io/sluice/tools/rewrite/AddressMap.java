package io.sluice.tools.rewrite;

/** A change of IP addresses. An IPv4 address inside a GID counts as that address. */
abstract class AddressMap implements Edit.Change {
    private static final long IPV4_IN_GID = 0xFFFF_0000_0000L;

    /** Changes the target's address, of which IPv4 has only the low 32 bits. */
    abstract void map(Target address, boolean ipv6);

    static boolean isMulticast(Target address, boolean ipv6) {
        return ipv6 ? address.high >>> 56 == 0xFF : address.low >>> 28 >= 0xE;
    }

    @Override
    public final void apply(Target target) {
        long wrapping =
                target.high == 0 && target.low >>> Integer.SIZE == IPV4_IN_GID >>> Integer.SIZE ? IPV4_IN_GID : 0;
        target.low -= wrapping;
        map(target, target.isIpv6() && wrapping == 0);
        target.low += wrapping;
    }
}
