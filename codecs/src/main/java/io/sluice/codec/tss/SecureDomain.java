package io.sluice.codec.tss;

import io.sluice.codec.ip.IpAddress;
import org.jspecify.annotations.Nullable;

/**
 * A group of endpoints that share keys, as one of them knows it.
 *
 * @param id the {@code sdi} of its packets
 * @param key0 the key of association 0, if it has one
 * @param sendKey the association that senders start with
 * @param epoch that of the packets that are sent
 * @param epochLifetime by how many epochs a packet may be older
 * @param rekeyMask the bits of the counter that a cluster's keys depend on
 * @param sourceIds whether packets name their sender with an {@code ssi}, in place of its address
 */
public record SecureDomain(
        int id,
        Mode mode,
        @Nullable Secret key0,
        @Nullable Secret key1,
        int sendKey,
        int epoch,
        int epochLifetime,
        long rekeyMask,
        int rekeyShift,
        boolean sourceIds) {

    public static final int MOST_ID = 0xFF_FFFF;
    public static final int MOST_EPOCH = 0xFFFF;
    public static final int EPOCH_LIFETIME = 16;

    /** A new key for each 2^32 packets. */
    public static final int REKEY_SHIFT = 32;

    public static final long REKEY_MASK = 0xFFFFL << REKEY_SHIFT;

    /** Where a packet's key comes from. */
    public enum Mode {
        /** It is the domain's. */
        DIRECT,
        /** It is derived for each sender. */
        CLUSTER,
        /** It is derived for each client. */
        SERVER,
        /** It is the one that a server derived for this client. */
        CLIENT;

        public int keyBytes() {
            return this == CLIENT ? Secret.DERIVED_BYTES : Secret.KEY_BYTES;
        }
    }

    public SecureDomain {
        require(id >= 0 && id <= MOST_ID, "the domain's number is out of range");
        require(epoch >= 0 && epoch <= MOST_EPOCH && epochLifetime >= 0, "the epoch is out of range");
        require(rekeyShift >= 0 && rekeyShift < TssCipher.COUNTER_BITS, "the rekey shift is out of range");
        require(sendKey >>> 1 == 0 && (sendKey == 0 ? key0 : key1) != null, "the key to send with is missing");
        require(
                (key0 == null || key0.length() == mode.keyBytes())
                        && (key1 == null || key1.length() == mode.keyBytes()),
                "a key is of the wrong length");
        require(!sourceIds || mode == Mode.DIRECT || mode == Mode.CLUSTER, "a server knows its clients by address");
    }

    /** A domain with one key and the usual settings. */
    public static SecureDomain of(int id, Mode mode, Secret key) {
        return new SecureDomain(id, mode, key, null, 0, 0, EPOCH_LIFETIME, REKEY_MASK, REKEY_SHIFT, false);
    }

    public @Nullable Secret key(int association) {
        return association == 0 ? key0 : key1;
    }

    /** What a server hands the client at this address, which opens no other client's packets. */
    public SecureDomain forClient(IpAddress client) {
        require(mode == Mode.SERVER, "only a server has clients");
        return new SecureDomain(
                id,
                Mode.CLIENT,
                clientKey(key0, client),
                clientKey(key1, client),
                sendKey,
                epoch,
                epochLifetime,
                rekeyMask,
                rekeyShift,
                false);
    }

    /** Epochs wrap, so the half that lies ahead counts as newer. */
    public boolean isTooOld(int packetEpoch) {
        return (short) (epoch - packetEpoch) > epochLifetime;
    }

    private @Nullable Secret clientKey(@Nullable Secret key, IpAddress client) {
        return key == null
                ? null
                : new Secret(PacketKeys.derive(
                        new Cmac(key.reveal()), mode, epoch, 0, client.high(), client.low(), client.isIpv4()));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
