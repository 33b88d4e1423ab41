package io.sluice.codec.field;

import io.sluice.codec.tss.Opened;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.codec.tss.TssCipher;
import io.sluice.codec.uet.Tss;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Makes a copy of a dissected frame in which what TSS encrypted is in clear. The header and the tag stay. */
final class Decryption {
    private final Map<Integer, TssCipher> ciphers = new HashMap<>();
    private final UnsafeBuffer copy = new UnsafeBuffer(new byte[0]);
    private final ExpandableArrayBuffer room = new ExpandableArrayBuffer();

    Decryption(List<SecureDomain> domains) {
        domains.forEach(domain -> ciphers.put(domain.id(), new TssCipher(domain, true)));
    }

    /** The frame, from index 0, after {@link #open} has decrypted it. */
    UnsafeBuffer copy() {
        return copy;
    }

    /** Tries the TSS layer of this index. An old epoch is no obstacle here. */
    Opened open(Dissection frame, int index) {
        if (!frame.isWhole(index)) {
            return Opened.MALFORMED;
        }
        TssCipher cipher = ciphers.get((int) frame.word(frame.start(index) + Tss.DOMAIN_OFFSET, 3));
        if (cipher == null) {
            return Opened.NO_KEY;
        }
        room.putBytes(0, frame.buffer(), frame.offset(), frame.storedLength());
        copy.wrap(room.byteArray(), 0, frame.storedLength());
        int packet = frame.before(index, Layer.IPV4, Layer.IPV6);
        int ip = frame.start(packet) - frame.offset();
        int tss = frame.start(index) - frame.offset();
        int end = frame.end(index - 1) - frame.offset();
        int limit = Math.min(frame.limit(index - 1) - frame.offset(), end - TssCipher.TAG_LENGTH);
        boolean server = cipher.domain().mode() == SecureDomain.Mode.SERVER;
        Opened opened;
        if (frame.isWhole(index - 1)) {
            opened = cipher.open(copy, ip, tss, end, false);
            opened = opened == Opened.BAD_TAG && server ? cipher.open(copy, ip, tss, end, true) : opened;
        } else {
            // Without a tag, nothing shows which end is the client.
            opened = server ? Opened.NO_KEY : cipher.openCut(copy, ip, tss, limit, false);
        }
        return opened;
    }
}
