package io.sluice.tools.rewrite;

import io.sluice.codec.field.Field;
import io.sluice.codec.field.Format;

/** A change of IP addresses. An IPv4 address inside a GID counts as that address. Not thread-safe. */
abstract class AddressMap implements Edit.Change {
    private static final long IPV4_IN_GID = 0xFFFF_0000_0000L;

    /** The address to change. IPv4 has only the low 32 bits. */
    long high;

    long low;

    abstract void map(boolean ipv6);

    final boolean isMulticast(boolean ipv6) {
        return ipv6 ? high >>> 56 == 0xFF : low >>> 28 >= 0xE;
    }

    @Override
    public final void apply(Target target, Field field, int at) {
        high = field.high(target.frame(), at);
        low = field.value(target.frame(), at);
        long wrapping = high == 0 && low >>> Integer.SIZE == IPV4_IN_GID >>> Integer.SIZE ? IPV4_IN_GID : 0;
        low -= wrapping;
        map(field.format() == Format.IPV6 && wrapping == 0);
        target.write(field, at, high, low + wrapping);
    }
}
