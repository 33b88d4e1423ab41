package io.sluice.engine.nic.tss;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.sluice.codec.frame.FrameLayout;
import io.sluice.codec.frame.Network;
import io.sluice.codec.frame.Transport;
import io.sluice.codec.ip.Ipv4;
import io.sluice.codec.ip.Ipv6;
import io.sluice.codec.ip.Udp;
import io.sluice.codec.tss.Opened;
import io.sluice.codec.tss.SecureDomain;
import io.sluice.codec.tss.TssCipher;
import io.sluice.codec.uet.Pds;
import io.sluice.engine.frame.Frame;
import java.util.Locale;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;

/** One NIC's end of a secure domain. Its frames are UET over UDP, are stored whole, and have no CRC. */
public final class TssEndpoint {
    private final TssConfig config;
    private final TssCipher cipher;
    private final long roleBit;
    private final Ipv4 ipv4 = new Ipv4();
    private final long[] outcomes = new long[Opened.values().length];
    private int association;
    private long counter;
    private long blockEnd;
    private long sealed;
    private long refused;

    public TssEndpoint(TssConfig config) {
        this.config = config;
        cipher = new TssCipher(config.domain(), true);
        association = config.domain().sendKey();
        // A server and its client share a key, and over IPv6 nothing else in the IV differs.
        roleBit = config.domain().mode() == SecureDomain.Mode.SERVER ? CounterBlocks.END : 0;
    }

    /** The bytes that {@link #seal} adds. */
    public int overheadBytes() {
        return config.overheadBytes();
    }

    /**
     * Encrypts a frame whose headers describe a clear packet, and which has {@link #overheadBytes} more after that.
     *
     * @return false if there is no IV for it that is sure to be new; it is then still in clear, and must be dropped
     */
    public boolean seal(Frame frame) {
        FrameLayout layout = frame.layout();
        int end = layout.end() + overheadBytes();
        if (end > frame.length() || !(layout.has(Network.IPV4) || config.allowsIpv6()) || !hasCounter()) {
            refused++;
            return false;
        }
        UnsafeBuffer buffer = frame.buffer();
        int tss = frame.offset() + layout.rdmaOffset();
        buffer.putBytes(tss + cipher.headerLength(), buffer, tss, layout.end() - layout.rdmaOffset());
        resize(frame, overheadBytes(), overheadBytes());
        cipher.seal(
                buffer,
                frame.offset() + layout.networkOffset(),
                tss,
                frame.offset() + end,
                association,
                config.sourceId(),
                roleBit | counter++);
        if (++sealed == config.switchAfterPackets()) {
            association ^= 1;
        }
        frame.reparse();
        return true;
    }

    /**
     * Checks an arriving frame. If it {@linkplain Opened#isDecrypted is decrypted}, it is now the clear packet, without
     * header and tag; any other must be dropped.
     *
     * @param trimmed whether its DSCP says so. It is then {@link Opened#UNVERIFIED}, and fit only to be answered by a NACK.
     */
    @SuppressWarnings("EnumOrdinal") // The counts never leave this class by number.
    public Opened open(Frame frame, boolean trimmed) {
        Opened opened = decrypt(frame, trimmed);
        outcomes[opened.ordinal()]++;
        return opened;
    }

    /** A number that no earlier run with these keys has had: the counter of its next packet. */
    public long nonce() {
        return hasCounter() ? counter : 0;
    }

    /** Adds its counters. */
    public void report(Map<String, Long> named) {
        named.put("tss_sealed", sealed);
        named.put("tss_not_sealed", refused);
        int index = 0;
        for (Opened outcome : Opened.values()) {
            named.put("tss_" + outcome.name().toLowerCase(Locale.ROOT), outcomes[index++]);
        }
    }

    private Opened decrypt(Frame frame, boolean trimmed) {
        FrameLayout layout = frame.layout();
        UnsafeBuffer buffer = frame.buffer();
        int ip = frame.offset() + layout.networkOffset();
        int tss = frame.offset() + layout.rdmaOffset();
        int end = frame.offset() + layout.end();
        if (layout.end() > frame.length()) {
            return Opened.MALFORMED;
        }
        if (Pds.type(buffer, tss) != Pds.TSS) {
            return Opened.IN_CLEAR;
        }
        // A trimmed packet's UDP length still says where its tag began.
        int clearEnd = Math.min(
                end,
                trimmed
                        ? tss - Udp.LENGTH + u16(buffer, udpLength(frame)) - TssCipher.TAG_LENGTH
                        : end - TssCipher.TAG_LENGTH);
        Opened fault = cipher.fault(buffer, tss, clearEnd);
        if (fault != null) {
            return fault;
        }
        if (config.domain().isTooOld(cipher.epoch(buffer, tss))) {
            return Opened.OLD_EPOCH;
        }
        Opened opened =
                trimmed ? cipher.openCut(buffer, ip, tss, clearEnd, false) : cipher.open(buffer, ip, tss, end, false);
        if (opened.isDecrypted()) {
            int length = clearEnd - tss - cipher.headerLength();
            buffer.putBytes(tss, buffer, tss + cipher.headerLength(), length);
            resize(frame, tss + length - end, -overheadBytes());
            frame.truncate(layout.rdmaOffset() + length);
            return frame.parse().layout().has(Transport.UET) ? opened : Opened.MALFORMED;
        }
        return opened;
    }

    private boolean hasCounter() {
        if (counter == blockEnd) {
            long block = config.counters().next();
            if (block < 0 || block >= CounterBlocks.END) {
                return false;
            }
            counter = block;
            blockEnd = Math.min(block + CounterBlocks.PACKETS, CounterBlocks.END);
        }
        return true;
    }

    private void resize(Frame frame, int ipBytes, int udpBytes) {
        UnsafeBuffer buffer = frame.buffer();
        int ip = frame.offset() + frame.layout().networkOffset();
        if (frame.layout().has(Network.IPV4)) {
            ipv4.wrap(buffer, ip, frame.offset() + frame.length());
            ipv4.totalLength(ipv4.totalLength() + ipBytes).updateChecksum();
        } else {
            add(buffer, ip + Ipv6.PAYLOAD_LENGTH_OFFSET, ipBytes);
        }
        add(buffer, udpLength(frame), udpBytes);
    }

    private static int udpLength(Frame frame) {
        return frame.offset() + frame.layout().transportOffset() + Udp.DATAGRAM_LENGTH_OFFSET;
    }

    private static void add(UnsafeBuffer buffer, int index, int bytes) {
        buffer.putShort(index, (short) (u16(buffer, index) + bytes), BIG_ENDIAN);
    }

    private static int u16(UnsafeBuffer buffer, int index) {
        return buffer.getShort(index, BIG_ENDIAN) & 0xFFFF;
    }
}
