package io.sluice.tools.config;

import io.sluice.engine.config.Remark;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Located;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A port's {@code remark}. */
final class RemarkSection {
    private static final int ROCE_DSCP = 26;

    private static final Section KEYS = new Section("remark");
    private static final Key<Remark.Match> MATCH = KEYS.key(
            "match", Words.choice(Remark.Match.class), "`all`", "The frames that it applies to. CNPs match nothing.");
    private static final Key<Integer> DSCP = KEYS.key("dscp", Values.DSCP, "unchanged", "The new DSCP.");
    private static final Key<Boolean> ECT =
            KEYS.key("ect", Words.FLAG, "`false`", "Turns Not-ECT into ECT(0), so that the frame can be marked.");
    private static final Key<Integer> PCP =
            KEYS.key("pcp", Values.PRIORITY, "unchanged", "The new PCP of a frame that has a tag.");

    static final Type<List<Remark>> TYPE = KEYS.type()
            .map(RemarkSection::read)
            .or("roce", new Remark(Remark.Match.ROCE, ROCE_DSCP, true, null))
            .list()
            .located()
            .map(RemarkSection::reachable)
            .or("none", List.of());

    private RemarkSection() {}

    private static Remark read(Fields fields) {
        if (!fields.has(DSCP) && !fields.has(ECT) && !fields.has(PCP)) {
            throw fields.place().error("changes nothing; give dscp, ect or pcp, or just write 'remark: roce'");
        }
        return new Remark(
                fields.get(MATCH, Remark.Match.ALL),
                fields.find(DSCP).orElse(null),
                fields.get(ECT, false),
                fields.find(PCP).orElse(null));
    }

    private static List<Remark> reachable(Located<List<Remark>> remarks) {
        Set<Remark.Match> matched = EnumSet.noneOf(Remark.Match.class);
        for (Remark remark : remarks.value()) {
            if (matched.contains(Remark.Match.ALL) || !matched.add(remark.match())) {
                throw remarks.place()
                        .error("the one for '" + Words.of(remark.match()) + "' would never apply, because only the"
                                + " first that matches does; join them, or put 'all' last");
            }
        }
        return remarks.value();
    }
}
