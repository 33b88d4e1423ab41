package io.sluice.tools.config;

import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.TrimConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Place;
import io.sluice.tools.text.Quantity;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code qos.trim}. */
final class TrimSection {
    static final Section KEYS = new Section("trim");
    private static final Key<Boolean> ENABLED = KEYS.shorthandKey(
            "enabled",
            Words.FLAG,
            "`true` with the `uet` profile or any key below",
            "Cuts a UET packet that its lossy queue cannot admit, and queues the rest in another priority.");
    private static final Key<Set<Integer>> DSCP =
            KEYS.key("dscp", Numbers.set(0, 63), "0", "The DSCPs that may be trimmed.");
    private static final Key<Integer> TRIMMED_DSCP =
            KEYS.key("trimmed_dscp", Values.DSCP, "8", "The DSCP of a trimmed packet.");
    private static final Key<Integer> LAST_HOP_DSCP =
            KEYS.key("last_hop_dscp", Values.DSCP, "16", "The same on a port with `last_hop`.");
    private static final Key<Long> KEEP = KEYS.key(
            "keep",
            Numbers.amount(Quantity.SIZE, TrimConfig.LEAST_KEEP_BYTES, 512),
            "`64B`",
            "How much of the IP payload stays. The UDP and PDS headers take 24 bytes.");

    private TrimSection() {}

    /** The trimming for settings that are otherwise complete; null for none. */
    static @Nullable TrimConfig read(Fields fields, QosConfig qos) {
        if (!fields.get(ENABLED, qos.trim() != null || !fields.isEmpty())) {
            return null;
        }
        TrimConfig base = Objects.requireNonNullElse(qos.trim(), TrimConfig.DEFAULT);
        TrimConfig trim = new TrimConfig(
                fields.get(DSCP, base.trimmableDscps()),
                fields.get(TRIMMED_DSCP, base.trimmedDscp()),
                fields.get(LAST_HOP_DSCP, base.lastHopDscp()),
                fields.get(KEEP, (long) base.keepBytes()).intValue());
        checkTarget(trim, trim.trimmedDscp(), qos, fields.place(fields.has(TRIMMED_DSCP) ? TRIMMED_DSCP : DSCP));
        checkTarget(trim, trim.lastHopDscp(), qos, fields.place(fields.has(LAST_HOP_DSCP) ? LAST_HOP_DSCP : DSCP));
        return trim;
    }

    private static void checkTarget(TrimConfig trim, int dscp, QosConfig qos, Place place) {
        if (trim.trimmableDscps().contains(dscp)) {
            throw place.error("DSCP " + dscp + " is both trimmable and what trimmed packets get; give them another");
        }
        int priority = qos.dscpToPriority().get(dscp);
        for (int trimmable : trim.trimmableDscps()) {
            if (qos.dscpToPriority().get(trimmable) == priority) {
                throw place.error("packets of DSCP " + trimmable + ", trimmed to DSCP " + dscp + ", would meet the"
                        + " same full queue, priority " + priority + "; map DSCP " + dscp + " to another in qos.dscp");
            }
        }
    }
}
