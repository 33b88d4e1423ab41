package io.sluice.tools.nic.conform;

import io.sluice.tools.nic.conform.script.Breach;
import io.sluice.tools.nic.conform.script.Case;
import io.sluice.tools.nic.conform.script.Seen;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a case ended.
 *
 * @param note what it ran against, or why it did not
 * @param breach null unless it failed
 * @param transcript empty unless it failed
 */
record Outcome(
        Case test,
        Verdict verdict,
        String note,
        long durationPs,
        @Nullable Breach breach,
        List<Seen> transcript) {
    enum Verdict {
        PASS("pass"),
        FAIL("FAIL"),
        NOT_APPLICABLE("n/a"),
        /** No connection could be made. */
        ERROR("ERROR");

        final String label;

        Verdict(String label) {
            this.label = label;
        }
    }

    static Outcome unrun(Case test, Verdict verdict, String why) {
        return new Outcome(test, verdict, why, 0, null, List.of());
    }

    static long count(List<Outcome> outcomes, Verdict verdict) {
        return outcomes.stream().filter(outcome -> outcome.verdict == verdict).count();
    }
}
