package io.sluice.tools.config;

import io.sluice.engine.config.Depth;
import io.sluice.engine.config.EcnConfig;
import io.sluice.engine.config.PriorityConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.text.Quantity;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of {@code qos.priorities}, with its {@code ecn}. */
final class PrioritySection {
    private enum Curve {
        DCQCN,
        UET
    }

    private static final Section ECN_KEYS = new Section("ecn");
    private static final Key<Curve> PRESET = ECN_KEYS.shorthandKey(
            "preset",
            Words.choice(Curve.class),
            "the profile's, or else `dcqcn`",
            "The curve that the other keys change: `dcqcn` is 0.02bdp, 0.8bdp and 1%; `uet` is 0.2bdp, 0.8bdp and"
                    + " 100%.");
    private static final Key<Depth> KMIN =
            ECN_KEYS.key("kmin", Values.DEPTH, "the preset's", "No frame is marked up to this queue depth.");
    private static final Key<Depth> KMAX =
            ECN_KEYS.key("kmax", Values.DEPTH, "the preset's", "Every frame is marked above this depth.");
    private static final Key<Double> PMAX =
            ECN_KEYS.key("pmax", Numbers.ratio(0, 1), "the preset's", "The chance of a mark at `kmax`.");
    private static final Key<Boolean> LAST_HOP = ECN_KEYS.key(
            "last_hop", Words.FLAG, "`true`", "Ports with `last_hop` mark too. RCCC does better without that.");

    static final Section KEYS = new Section("priority");
    private static final Key<Boolean> LOSSLESS =
            KEYS.key("lossless", Words.FLAG, "the profile's", "Holds senders back, and drops nothing.");
    private static final Key<Integer> WEIGHT = KEYS.key(
            "weight",
            Numbers.integer(1, 100).or("strict", PriorityConfig.STRICT),
            "the profile's",
            "Its ETS share of what strict priorities leave. Strict ones go first, from the highest.");
    private static final Key<Optional<Fields>> ECN =
            KEYS.key("ecn", ECN_KEYS.type().optional("none"), "the profile's", "Marks frames as they leave.");
    private static final Key<Depth> LIMIT = KEYS.key(
            "limit",
            Values.DEPTH,
            "the profile's",
            "If lossy, the most that an egress queue holds. If lossless, what an ingress port holds before it pauses."
                    + " The dynamic threshold may be lower.");

    private PrioritySection() {}

    static PriorityConfig read(Fields fields, PriorityConfig base) {
        EcnConfig ecn = fields.has(ECN)
                ? fields.get(ECN).map(given -> ecn(given, base.ecn())).orElse(null)
                : base.ecn();
        Depth limit = fields.get(LIMIT, base.limit());
        if (limit.bytes() == 0 && limit.bdps() == 0) {
            throw fields.place(LIMIT).error("a limit of 0 admits nothing; give a depth such as 400KB or 1.6bdp");
        }
        return new PriorityConfig(fields.get(LOSSLESS, base.lossless()), fields.get(WEIGHT, base.weight()), ecn, limit);
    }

    /** Checks the thresholds on one port, since depths in bytes and in products compare differently on each. */
    static void checkThresholds(Fields fields, PriorityConfig priority, String port, long bdpBytes) {
        EcnConfig ecn = priority.ecn();
        if (ecn == null || ecn.kmin().resolve(bdpBytes) <= ecn.kmax().resolve(bdpBytes)) {
            return;
        }
        Fields given = fields.get(ECN).orElseThrow();
        throw given.place(given.has(KMIN) ? KMIN : KMAX)
                .error("kmin (" + Quantity.SIZE.exact(ecn.kmin().resolve(bdpBytes)) + ") is above kmax ("
                        + Quantity.SIZE.exact(ecn.kmax().resolve(bdpBytes)) + ") on port " + port
                        + "; lower kmin or raise kmax");
    }

    private static EcnConfig ecn(Fields fields, @Nullable EcnConfig profile) {
        EcnConfig base = fields.find(PRESET)
                .map(curve -> curve == Curve.UET ? EcnConfig.UET : EcnConfig.DCQCN)
                .orElse(Objects.requireNonNullElse(profile, EcnConfig.DCQCN));
        return new EcnConfig(
                fields.get(KMIN, base.kmin()),
                fields.get(KMAX, base.kmax()),
                fields.get(PMAX, base.pmax()),
                fields.get(LAST_HOP, base.atLastHop()));
    }
}
