package io.sluice.codec.tss;

import java.nio.ByteBuffer;
import java.util.Arrays;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The keys that packets get from one of a domain's two, with a fixed number of the derived ones kept. */
final class PacketKeys {
    private static final int KEPT = 1024;

    private final SecureDomain.Mode mode;
    private final Cmac cmac;
    private final @Nullable PacketKey fixed;
    private final @Nullable Kept[] kept;

    /** An AES key, and the mask of the IV's first 32 and last 64 bits. */
    static final class PacketKey {
        final SecretKeySpec key;
        final int sourceMask;
        final long counterMask;

        PacketKey(byte[] material) {
            ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(material, Secret.DERIVED_BYTES));
            key = new SecretKeySpec(material, 0, Secret.KEY_BYTES, "AES");
            sourceMask = padded.getInt(Secret.KEY_BYTES);
            counterMask = padded.getLong(Secret.KEY_BYTES + Integer.BYTES);
        }
    }

    private record Kept(int epoch, int rekey, long high, long low, boolean small, PacketKey key) {}

    PacketKeys(SecureDomain.Mode mode, Secret secret) {
        this.mode = mode;
        boolean derives = mode == SecureDomain.Mode.CLUSTER || mode == SecureDomain.Mode.SERVER;
        cmac = new Cmac(Arrays.copyOf(secret.reveal(), Secret.KEY_BYTES));
        fixed = derives ? null : new PacketKey(secret.reveal());
        kept = new Kept[derives ? KEPT : 0];
    }

    /**
     * The key of one endpoint.
     *
     * @param small whether it is known by the last 32 bits of {@code low} alone
     */
    PacketKey get(int epoch, int rekey, long high, long low, boolean small) {
        if (fixed != null) {
            return fixed;
        }
        long mixed = ((high * 31 + low) * 31 + rekey) * 31 + epoch;
        int slot = (int) ((mixed * 0x9E37_79B9_7F4A_7C15L) >>> 40) & (KEPT - 1);
        Kept found = kept[slot];
        if (found == null
                || found.low() != low
                || found.high() != high
                || found.epoch() != epoch
                || found.rekey() != rekey
                || found.small() != small) {
            found = new Kept(
                    epoch, rekey, high, low, small, new PacketKey(derive(cmac, mode, epoch, rekey, high, low, small)));
            kept[slot] = found;
        }
        return found.key();
    }

    /**
     * Derives a key and its IV mask, from
     *
     * <pre>
     * small | label:16 | 0:8 |        epoch:16 | rekey:32 | source:32  | bits:32 |
     * IPv6  | label:16 | 0:8 | 0:32 | epoch:16 | rekey:32 | source:128 | bits:32 |
     * </pre>
     */
    static byte[] derive(Cmac cmac, SecureDomain.Mode mode, int epoch, int rekey, long high, long low, boolean small) {
        ByteBuffer input = ByteBuffer.allocate(small ? 17 : 33);
        input.put((byte) 'U')
                .put((byte) (mode == SecureDomain.Mode.CLUSTER ? '1' : '2'))
                .put((byte) 0);
        if (small) {
            input.putShort((short) epoch).putInt(rekey).putInt((int) low);
        } else {
            input.putInt(0).putShort((short) epoch).putInt(rekey).putLong(high).putLong(low);
        }
        return cmac.derive(input.putInt(Secret.DERIVED_BYTES * Byte.SIZE).array(), Secret.DERIVED_BYTES);
    }
}
