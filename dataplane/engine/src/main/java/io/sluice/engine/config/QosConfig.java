package io.sluice.engine.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How frames get a priority, and what each priority does.
 *
 * @param dscpToPriority 64 entries
 * @param pcpToPriority 8 entries
 * @param priorities 8 entries
 * @param trim null for no trimming
 * @param cnpDscp of the CNPs that shims make [cnp_dscp]
 * @param cnpPcp of those that have a tag [cnp_802p_prio]
 */
@RecordBuilder
public record QosConfig(
        List<Integer> dscpToPriority,
        List<Integer> pcpToPriority,
        List<PriorityConfig> priorities,
        @Nullable TrimConfig trim,
        int cnpDscp,
        int cnpPcp)
        implements QosConfigBuilder.With {

    /** One lossy queue for all IP traffic. */
    public static final QosConfig PLAIN = new QosConfig(
            Collections.nCopies(64, 0),
            List.of(0, 1, 2, 3, 4, 5, 6, 7),
            Collections.nCopies(8, PriorityConfig.LOSSY),
            null,
            48,
            6);

    /** DSCP 24 and 26 in priority 3, lossless with ECN; CNPs (48) in a strict priority 6. */
    public static final QosConfig ROCE = PLAIN.mapping(3, 24, 26)
            .withPriority(3, PriorityConfig.LOSSY.withLossless(true).withEcn(EcnConfig.DCQCN))
            .mapping(6, 48)
            .withPriority(6, PriorityConfig.LOSSY.withWeight(PriorityConfig.STRICT));

    /** Data in priority 0 with ECN, trimmed at one BDP; trimmed packets (8, 16) in 4; control (46, 48) in a strict 6. */
    public static final QosConfig UET = PLAIN.withTrim(TrimConfig.DEFAULT)
            .withPriority(0, new PriorityConfig(false, 25, EcnConfig.UET, Depth.ofBdps(1)))
            .mapping(4, 8, 16)
            .withPriority(4, new PriorityConfig(false, 75, null, Depth.ofBdps(1)))
            .mapping(6, 46, 48)
            .withPriority(6, new PriorityConfig(false, PriorityConfig.STRICT, null, Depth.ofBdps(1)));

    public QosConfig {
        dscpToPriority = List.copyOf(dscpToPriority);
        pcpToPriority = List.copyOf(pcpToPriority);
        priorities = List.copyOf(priorities);
    }

    /** A copy in which these DSCPs go to this priority. */
    public QosConfig mapping(int priority, int... dscps) {
        List<Integer> map = new ArrayList<>(dscpToPriority);
        for (int dscp : dscps) {
            map.set(dscp, priority);
        }
        return withDscpToPriority(map);
    }

    /** A copy with one priority replaced. */
    public QosConfig withPriority(int priority, PriorityConfig config) {
        List<PriorityConfig> all = new ArrayList<>(priorities);
        all.set(priority, config);
        return withPriorities(all);
    }

    /** Bit n is set if priority n is lossless. */
    public int losslessMask() {
        int mask = 0;
        for (int priority = 0; priority < priorities.size(); priority++) {
            mask |= priorities.get(priority).lossless() ? 1 << priority : 0;
        }
        return mask;
    }
}
