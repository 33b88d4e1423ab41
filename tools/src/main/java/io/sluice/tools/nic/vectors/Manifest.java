package io.sluice.tools.nic.vectors;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code manifest.json} holds. Wide numbers are hexadecimal strings, which no JSON reader rounds.
 *
 * @param version grows when a file or a key changes its meaning
 * @param mayDiffer the fields of expected frames that the masks leave out
 */
record Manifest(
        int version,
        String transport,
        String seed,
        int mtu,
        boolean fcs,
        int width,
        Host tester,
        Host device,
        List<String> mayDiffer,
        List<Entry> cases) {
    static final int VERSION = 1;

    record Host(String mac, String ip) {}

    /**
     * One case, whose files are in the folder of its name.
     *
     * @param state of the device's queue pair at the start
     * @param badCrc the stimulus frames, from 1, whose CRC is wrong on purpose
     */
    record Entry(
            String name,
            String summary,
            Map<String, Object> state,
            Region region,
            List<Buffer> buffers,
            List<Step> steps,
            List<Integer> badCrc,
            List<Done> completions) {}

    /** It lies at the start of the memory files. */
    record Region(String address, String key, int length, List<String> allows) {}

    /** A posted receive buffer, by its place in the memory files. */
    record Buffer(int offset, int length) {}

    sealed interface Step {}

    /**
     * A frame to the device or from it.
     *
     * @param kind {@code stimulus} or {@code expected}, which is also the name of its files
     * @param frame its number there, from 1
     */
    record Transfer(long timeNs, String kind, int frame) implements Step {}

    /** Work that the device's host posts. The kind is {@code post}. */
    record Post(long timeNs, String kind, String operation, int offset, int length, String address, String key)
            implements Step {}

    /** A completion at the device. */
    record Done(
            String operation,
            String status,
            long length,
            @Nullable String immediate) {}

    static String hex(long value) {
        return "0x" + Long.toHexString(value);
    }

    static String hex(int value) {
        return hex(Integer.toUnsignedLong(value));
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
