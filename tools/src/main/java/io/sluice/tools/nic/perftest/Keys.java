package io.sluice.tools.nic.perftest;

import io.sluice.codec.ip.IpAddress;
import io.sluice.tools.nic.exchange.Gids;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one end of perftest tells the other of a queue pair and its buffer.
 *
 * @param outstandingReads the most READs and atomics that the peer may have in flight
 * @param psn the first that this end sends
 */
public record Keys(int outstandingReads, int queuePair, int psn, int remoteKey, long address, IpAddress gid) {
    private static final int TEXT_LENGTH = 108;
    private static final HexFormat GID_BYTES = HexFormat.of().withSuffix(":");
    private static final Pattern TEXT = Pattern.compile(
            "x{4}:(x{4}):(x{6}):(x{6}):(x{8}):(x{16}):((?:x{2}:){16})x{8}:.".replace("x", "\\p{XDigit}"),
            Pattern.DOTALL);

    // Over RDMA CM it is a C structure of a 64-bit host, in network order.
    private static final int STRUCTURE_LENGTH = 56;
    private static final int READS_OFFSET = 4;
    private static final int QUEUE_PAIR_OFFSET = 8;
    private static final int PSN_OFFSET = 12;
    private static final int KEY_OFFSET = 16;
    private static final int ADDRESS_OFFSET = 24;
    private static final int GID_OFFSET = 32;

    byte[] toText() {
        String text = String.format(
                Locale.ROOT,
                "0000:%04x:%06x:%06x:%08x:%016x:%s00000000:",
                outstandingReads,
                queuePair,
                psn,
                remoteKey,
                address,
                GID_BYTES.formatHex(Gids.bytes(gid)));
        return Arrays.copyOf(text.getBytes(StandardCharsets.US_ASCII), TEXT_LENGTH);
    }

    /** Null if the message is something else. */
    static @Nullable Keys ofText(byte[] message) {
        Matcher fields = TEXT.matcher(new String(message, StandardCharsets.ISO_8859_1));
        if (!fields.matches()) {
            return null;
        }
        return new Keys(
                HexFormat.fromHexDigits(fields.group(1)),
                HexFormat.fromHexDigits(fields.group(2)),
                HexFormat.fromHexDigits(fields.group(3)),
                HexFormat.fromHexDigits(fields.group(4)),
                HexFormat.fromHexDigitsToLong(fields.group(5)),
                Gids.of(GID_BYTES.parseHex(fields.group(6))));
    }

    byte[] toStructure() {
        return ByteBuffer.allocate(STRUCTURE_LENGTH)
                .putInt(READS_OFFSET, outstandingReads)
                .putInt(QUEUE_PAIR_OFFSET, queuePair)
                .putInt(PSN_OFFSET, psn)
                .putInt(KEY_OFFSET, remoteKey)
                .putLong(ADDRESS_OFFSET, address)
                .put(GID_OFFSET, Gids.bytes(gid))
                .array();
    }

    static Keys ofStructure(byte[] message) {
        ByteBuffer fields = ByteBuffer.wrap(message);
        return new Keys(
                fields.getInt(READS_OFFSET),
                fields.getInt(QUEUE_PAIR_OFFSET),
                fields.getInt(PSN_OFFSET),
                fields.getInt(KEY_OFFSET),
                fields.getLong(ADDRESS_OFFSET),
                Gids.of(Arrays.copyOfRange(message, GID_OFFSET, GID_OFFSET + Gids.LENGTH)));
    }
}
