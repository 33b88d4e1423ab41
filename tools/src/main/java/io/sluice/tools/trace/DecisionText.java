package io.sluice.tools.trace;

import io.sluice.live.journal.Decided;
import io.sluice.live.journal.JournalReader;
import io.sluice.live.journal.Opening;
import io.sluice.live.journal.Rerun;
import java.util.Locale;

/** Decisions in words. */
final class DecisionText {
    private DecisionText() {}

    /** Such as "frame 12: drop on eth1, priority 3, queue_full". */
    static String of(Decided decision, Opening opening) {
        String frame = decision.frameId() == 0 ? "" : "frame " + decision.frameId() + ": ";
        return frame + decision.kind() + " on " + opening.ports().get(decision.port()) + ", priority "
                + decision.priority() + ", " + detail(decision);
    }

    /** Why a rerun has lost the journal, in one line. */
    static String of(Rerun.Finding finding, JournalReader reader) {
        return reader.place() + ": "
                + switch (finding) {
                    case Rerun.Failure failure -> failure.reason();
                    case Rerun.Difference _ -> "the switch decides otherwise than was recorded";
                };
    }

    private static String detail(Decided decision) {
        long value = decision.value();
        return switch (decision.kind()) {
            case "forward" -> value + " bytes";
            case "mark" -> value + " bytes queued";
            case "trim" -> "to " + value + " bytes";
            case Decided.DROP -> decision.reason();
            case "pause" -> value == 0 ? "resume" : value + " quanta";
            case "credit" -> "limit " + value;
            case "cnp" -> String.format(Locale.ROOT, "for QP 0x%06x", value);
            case "rate" -> value + " bit/s";
            case "storm" -> value == 0 ? "ends" : "begins";
            case "resend" -> "sequence " + value;
            default -> (decision.kind().startsWith("fault_") ? "rule " : "value ") + value;
        };
    }
}
