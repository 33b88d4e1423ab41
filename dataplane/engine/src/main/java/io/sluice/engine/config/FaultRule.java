package io.sluice.engine.config;

import io.sluice.congestion.time.Picos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a switch does wrong on purpose. A frame <em>matches</em> if it passes every condition from {@code ports}
 * to {@code transmission}, and {@code nth}, {@code every} and {@code probability} then say which matches are <em>hit</em>.
 * A null condition passes every frame.
 *
 * @param ports where the frame came in; empty for all
 * @param filter a display filter, which sees only headers; may be empty
 * @param qp RoCE's destination QP, or UET's source PDC
 * @param flow the QP or PDC by order of appearance on those ports, from 0
 * @param psn counted from the flow's first, which is 0
 * @param transmission how often that PSN has come, from 1
 * @param responses whether those four look at ACKs and READ responses, and not at requests
 * @param nth of the matches, from 1
 * @param delayPs how long a frame is delayed; for a reordered one, the longest that it waits
 * @param distance how many frames of its flow overtake a reordered one
 */
@RecordBuilder
public record FaultRule(
        Action action,
        List<String> ports,
        String filter,
        @Nullable Integer qp,
        @Nullable Span flow,
        @Nullable Span psn,
        @Nullable Span transmission,
        boolean responses,
        @Nullable Span nth,
        long every,
        double probability,
        long delayPs,
        int distance)
        implements FaultRuleBuilder.With {
    public static final int MAX_RULES = 256;

    /** Transmissions are counted up to one more than this. */
    public static final int MAX_TRANSMISSION = 254;

    /** What happens to a frame that is hit. */
    public enum Action {
        DROP,
        /** Sets CE in an IP packet, ECN-capable or not. */
        MARK,
        /** Flips one bit past the headers, and mends no checksum. */
        CORRUPT,
        DUPLICATE,
        DELAY,
        REORDER,
        /** Trims a UET packet whose DSCP is trimmable. */
        TRIM
    }

    public FaultRule {
        ports = List.copyOf(ports);
    }

    /** A rule that hits every frame. */
    public static FaultRule of(Action action) {
        return new FaultRule(action, List.of(), "", null, null, null, null, false, null, 1, 1, Picos.MILLISECOND, 1);
    }

    /** Whether it matches only packets of QPs and PDCs. */
    public boolean aimsAtFlows() {
        return responses || qp != null || flow != null || psn != null || transmission != null;
    }

    /** As {@code --fault} takes it. */
    public String text() {
        StringBuilder text = new StringBuilder(action.name().toLowerCase(Locale.ROOT));
        ports.forEach(port -> add(text, "port", port));
        add(text, "qp", qp == null ? null : "0x" + Integer.toHexString(qp));
        add(text, "flow", flow);
        add(text, "psn", psn);
        add(text, "transmission", transmission);
        text.append(responses ? ",responses" : "");
        add(text, "nth", nth);
        add(text, "every", every == 1 ? null : every);
        add(
                text,
                "probability",
                probability == 1 ? null : plain(BigDecimal.valueOf(probability).movePointRight(2)) + "%");
        boolean waits = action == Action.DELAY || action == Action.REORDER;
        add(text, "delay", waits ? plain(BigDecimal.valueOf(delayPs, 6)) + "us" : null);
        add(text, "distance", action == Action.REORDER ? distance : null);
        add(text, "filter", filter.isEmpty() ? null : filter);
        return text.toString();
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private static void add(StringBuilder text, String key, @Nullable Object value) {
        if (value != null) {
            text.append(',').append(key).append('=').append(value);
        }
    }
}
