package io.sluice.tools.rewrite;

/**
 * A repeatable one-to-one map of unicast addresses onto unicast addresses, so that no two hosts merge. It is not
 * cryptographic. IPv6 keeps its first 16 bits, and with them its scope.
 */
final class Scramble extends AddressMap {
    private static final long LOW_32 = 0xFFFF_FFFFL;
    private static final long LOW_48 = 0xFFFF_FFFF_FFFFL;
    private static final long ODD = 0x9E37_79B9_7F4A_7C15L;
    private static final int LOOPBACK = 127;

    private final long key;

    Scramble(long seed) {
        key = mix(seed + ODD, -1);
    }

    @Override
    void map(Target address, boolean ipv6) {
        if (ipv6 && address.high != 0 && !isMulticast(address, true)) {
            address.low = mix(address.low ^ key ^ address.high, -1);
            address.high = (address.high & ~LOW_48) | mix(address.high ^ key, LOW_48);
        } else if (!ipv6 && isHost(address)) {
            // Walking the permutation's cycle until the next host keeps it one to one.
            do {
                address.low = mix(mix(address.low ^ key, LOW_32) + (key >>> Integer.SIZE), LOW_32);
            } while (!isHost(address));
        }
    }

    private static boolean isHost(Target address) {
        return address.low >>> 24 != 0 && address.low >>> 24 != LOOPBACK && !isMulticast(address, false);
    }

    /** A permutation of the numbers within a mask of low bits. */
    private static long mix(long value, long mask) {
        long mixed = value & mask;
        for (int round = 0; round < 3; round++) {
            mixed = (mixed * ODD) & mask;
            mixed ^= mixed >>> (Long.bitCount(mask) / 2);
        }
        return mixed;
    }
}
