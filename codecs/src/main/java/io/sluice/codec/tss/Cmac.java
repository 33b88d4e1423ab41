package io.sluice.codec.tss;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** AES-CMAC (NIST SP 800-38B), which the JDK lacks, and the key derivation that TSS builds on it. */
final class Cmac {
    private static final int BLOCK = 16;
    private static final int REDUCTION = 0x87;

    private final Cipher aes;
    private final byte[] wholeSubkey;
    private final byte[] paddedSubkey;

    @SuppressWarnings("InsecureCryptoUsage") // CMAC is defined on the bare block cipher.
    Cmac(byte[] key) {
        try {
            aes = Cipher.getInstance("AES/ECB/NoPadding");
            aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java lacks AES-256", e);
        }
        wholeSubkey = doubled(aes.update(new byte[BLOCK]));
        paddedSubkey = doubled(wholeSubkey);
    }

    byte[] of(byte[] message) {
        int blocks = Math.max(1, Math.ceilDiv(message.length, BLOCK));
        byte[] padded = Arrays.copyOf(message, blocks * BLOCK);
        if (padded.length > message.length) {
            padded[message.length] = (byte) 0x80;
        }
        byte[] subkey = padded.length > message.length ? paddedSubkey : wholeSubkey;
        byte[] state = new byte[BLOCK];
        for (int block = 0; block < blocks; block++) {
            for (int i = 0; i < BLOCK; i++) {
                state[i] = (byte) (state[i] ^ padded[block * BLOCK + i] ^ (block == blocks - 1 ? subkey[i] : 0));
            }
            state = aes.update(state);
        }
        return state;
    }

    /** NIST SP 800-108 in counter mode, with an 8-bit counter before the fixed input. */
    byte[] derive(byte[] fixedInput, int length) {
        ByteBuffer derived = ByteBuffer.allocate(length + BLOCK);
        ByteBuffer input = ByteBuffer.allocate(1 + fixedInput.length).put(1, fixedInput);
        for (int i = 1; derived.position() < length; i++) {
            derived.put(of(input.put(0, (byte) i).array()));
        }
        return Arrays.copyOf(derived.array(), length);
    }

    private static byte[] doubled(byte[] block) {
        byte[] result = new byte[BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            result[i] = (byte) ((block[i] << 1) | (i + 1 < BLOCK ? (block[i + 1] & 0xFF) >>> 7 : 0));
        }
        result[BLOCK - 1] = (byte) (result[BLOCK - 1] ^ ((block[0] >> 7) & REDUCTION));
        return result;
    }
}
