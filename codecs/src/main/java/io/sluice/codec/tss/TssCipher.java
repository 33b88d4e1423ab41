package io.sluice.codec.tss;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.tss.PacketKeys.PacketKey;
import io.sluice.codec.uet.Pds;
import io.sluice.codec.uet.Tss;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Objects;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts and decrypts one domain's packets in place, with AES-256-GCM. The tag also covers the bytes from the IP source
 * address to the end of the {@link Tss} header, with a UDP checksum taken as 0.
 *
 * <p>Positions are indexes in the buffer: {@code ip} that of the IP header, and {@code tss} that of the TSS header. An
 * instance is not thread-safe. The JDK's ciphers allocate for each packet.
 */
public final class TssCipher {
    public static final int TAG_LENGTH = 16;
    public static final int COUNTER_BITS = 48;

    private static final long COUNTER_MASK = (1L << COUNTER_BITS) - 1;
    private static final int IV_LENGTH = 12;
    private static final int FIRST_DATA_BLOCK = 2;

    private final SecureDomain domain;
    private final boolean overUdp;
    private final @Nullable PacketKeys[] keys = new PacketKeys[2];
    // One for each direction, since each remembers its last key's schedule.
    private final Cipher sealer;
    private final Cipher opener;
    private final Cipher keyStream;
    private final ByteBuffer iv = ByteBuffer.allocate(IV_LENGTH + Integer.BYTES).putInt(IV_LENGTH, FIRST_DATA_BLOCK);
    private byte[] input = new byte[0];
    private byte[] output = new byte[0];

    /** For packets whose TSS header follows a UDP header, or else an entropy header. */
    public TssCipher(SecureDomain domain, boolean overUdp) {
        this.domain = domain;
        this.overUdp = overUdp;
        for (int association = 0; association < keys.length; association++) {
            Secret secret = domain.key(association);
            keys[association] = secret == null ? null : new PacketKeys(domain.mode(), secret);
        }
        try {
            sealer = Cipher.getInstance("AES/GCM/NoPadding");
            opener = Cipher.getInstance("AES/GCM/NoPadding");
            keyStream = Cipher.getInstance("AES/CTR/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java lacks AES-GCM", e);
        }
    }

    public SecureDomain domain() {
        return domain;
    }

    /** The length of the TSS header of this domain's packets. */
    public int headerLength() {
        return domain.sourceIds() ? Tss.LENGTH_WITH_SOURCE : Tss.LENGTH;
    }

    /**
     * Writes the header, encrypts what follows it, and writes the tag. The IP and UDP lengths must count all three.
     *
     * @param end the end of the tag
     * @param counter one that this sender has never used with this key and epoch
     */
    public void seal(
            MutableDirectBuffer buffer, int ip, int tss, int end, int association, int sourceId, long counter) {
        int flags = (Pds.TSS << 3) | (domain.sourceIds() ? Tss.HAS_SOURCE : 0) | association;
        int body = tss + headerLength();
        buffer.putInt(tss, (flags << 24) | domain.id(), BIG_ENDIAN);
        if (domain.sourceIds()) {
            buffer.putInt(tss + Tss.SOURCE_OFFSET, sourceId, BIG_ENDIAN);
        }
        buffer.putLong(
                body - Long.BYTES, ((long) domain.epoch() << COUNTER_BITS) | (counter & COUNTER_MASK), BIG_ENDIAN);
        try {
            gcm(Cipher.ENCRYPT_MODE, buffer, ip, tss, end - TAG_LENGTH, true);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM refused a packet", e);
        }
    }

    /**
     * Checks and decrypts a whole packet.
     *
     * @param fromHere whether the holder of these keys sent it, which matters only to a server
     */
    public Opened open(MutableDirectBuffer buffer, int ip, int tss, int end, boolean fromHere) {
        Opened fault = fault(buffer, tss, end - TAG_LENGTH);
        if (fault != null) {
            return fault;
        }
        try {
            gcm(Cipher.DECRYPT_MODE, buffer, ip, tss, end, fromHere);
            return Opened.AUTHENTIC;
        } catch (AEADBadTagException _) {
            return Opened.BAD_TAG;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES-GCM refused a packet", e);
        }
    }

    /** Decrypts what is left of a packet that has been cut, up to {@code limit}. Nothing vouches for the result. */
    public Opened openCut(MutableDirectBuffer buffer, int ip, int tss, int limit, boolean fromHere) {
        Opened fault = fault(buffer, tss, limit);
        if (fault != null) {
            return fault;
        }
        int body = tss + headerLength();
        try {
            PacketKey key = prepare(buffer, ip, tss, fromHere);
            keyStream.init(Cipher.DECRYPT_MODE, key.key, new IvParameterSpec(iv.array()));
            load(buffer, body, limit);
            buffer.putBytes(body, output, 0, keyStream.doFinal(input, 0, limit - body, output));
            return Opened.UNVERIFIED;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("AES refused a packet", e);
        }
    }

    /** The epoch of a packet that has a whole header of this domain. */
    public int epoch(DirectBuffer buffer, int tss) {
        return (int) (tsc(buffer, tss) >>> COUNTER_BITS);
    }

    /** Why a packet whose encrypted bytes end at {@code limit} cannot be opened; null if it may be. */
    public @Nullable Opened fault(DirectBuffer buffer, int tss, int limit) {
        if (tss + Tss.LENGTH > limit) {
            return Opened.MALFORMED;
        }
        int first = buffer.getInt(tss, BIG_ENDIAN);
        if ((first & SecureDomain.MOST_ID) != domain.id() || keys[association(buffer, tss)] == null) {
            return Opened.NO_KEY;
        }
        boolean hasSource = ((first >>> 24) & Tss.HAS_SOURCE) != 0;
        return hasSource != domain.sourceIds() || tss + headerLength() >= limit ? Opened.MALFORMED : null;
    }

    private void gcm(int direction, MutableDirectBuffer buffer, int ip, int tss, int end, boolean fromHere)
            throws GeneralSecurityException {
        Cipher cipher = direction == Cipher.ENCRYPT_MODE ? sealer : opener;
        PacketKey key = prepare(buffer, ip, tss, fromHere);
        cipher.init(direction, key.key, new GCMParameterSpec(TAG_LENGTH * Byte.SIZE, iv.array(), 0, IV_LENGTH));
        int start = ip + (isIpv4(buffer, ip) ? Ipv4.SOURCE_OFFSET : Ipv6.SOURCE_OFFSET);
        int body = tss + headerLength();
        load(buffer, start, end);
        if (overUdp) {
            Arrays.fill(input, tss - Short.BYTES - start, tss - start, (byte) 0);
        }
        cipher.updateAAD(input, 0, body - start);
        buffer.putBytes(body, output, 0, cipher.doFinal(input, body - start, end - body, output));
    }

    /** Finds the packet's key, and makes its IV. */
    private PacketKey prepare(DirectBuffer buffer, int ip, int tss, boolean fromHere) {
        boolean ipv4 = isIpv4(buffer, ip);
        boolean server = domain.mode() == SecureDomain.Mode.SERVER;
        long tsc = tsc(buffer, tss);
        int epoch = epoch(buffer, tss);
        int rekey = server ? 0 : (int) ((tsc & COUNTER_MASK & domain.rekeyMask()) >>> domain.rekeyShift());
        PacketKeys source = Objects.requireNonNull(keys[association(buffer, tss)]);
        int sender = domain.sourceIds()
                ? buffer.getInt(tss + Tss.SOURCE_OFFSET, BIG_ENDIAN)
                : ipv4 ? buffer.getInt(ip + Ipv4.SOURCE_OFFSET, BIG_ENDIAN) : domain.id();
        PacketKey key;
        if (ipv4) {
            int owner = server && fromHere ? buffer.getInt(ip + Ipv4.DESTINATION_OFFSET, BIG_ENDIAN) : sender;
            key = source.get(epoch, rekey, 0, owner, true);
        } else {
            int owner = ip + (server && fromHere ? Ipv6.DESTINATION_OFFSET : Ipv6.SOURCE_OFFSET);
            key = source.get(
                    epoch,
                    rekey,
                    buffer.getLong(owner, BIG_ENDIAN),
                    buffer.getLong(owner + Long.BYTES, BIG_ENDIAN),
                    false);
        }
        iv.putInt(0, sender ^ key.sourceMask).putLong(Integer.BYTES, tsc ^ key.counterMask);
        return key;
    }

    private void load(DirectBuffer buffer, int from, int to) {
        if (input.length < to - from) {
            input = new byte[BitUtil.findNextPositivePowerOfTwo(to - from)];
            output = new byte[input.length + TAG_LENGTH];
        }
        buffer.getBytes(from, input, 0, to - from);
    }

    private long tsc(DirectBuffer buffer, int tss) {
        return buffer.getLong(tss + headerLength() - Long.BYTES, BIG_ENDIAN);
    }

    private static int association(DirectBuffer buffer, int tss) {
        return buffer.getByte(tss) & Tss.ASSOCIATION;
    }

    private static boolean isIpv4(DirectBuffer buffer, int ip) {
        return (buffer.getByte(ip) >> 4) == Ipv4.VERSION;
    }
}
