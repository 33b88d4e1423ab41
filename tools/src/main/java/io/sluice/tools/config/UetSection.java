package io.sluice.tools.config;

import io.sluice.congestion.spray.PathChoosers;
import io.sluice.congestion.time.Picos;
import io.sluice.engine.config.TrimConfig;
import io.sluice.engine.nic.adapter.NicConfig;
import io.sluice.engine.nic.uet.AckPolicy;
import io.sluice.engine.nic.uet.Dscps;
import io.sluice.engine.nic.uet.PdcConfig;
import io.sluice.engine.nic.uet.Profile;
import io.sluice.engine.nic.uet.RcccConfig;
import io.sluice.engine.nic.uet.Timing;
import io.sluice.engine.nic.uet.UetConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Numbers;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Type;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.text.Quantity;
import org.jspecify.annotations.Nullable;

/** A NIC's {@code uet}. */
final class UetSection {
    private static final Type<Long> WAIT = Numbers.amount(Quantity.DURATION, Picos.NANOSECOND, Timing.LONGEST_PS);
    private static final Type<Long> BYTES = Numbers.amount(Quantity.SIZE, 0, 1 << 30);
    private static final Type<Integer> CODE_POINT = Numbers.integer(0, 63);

    private static final Section RCCC = new Section("rccc");
    private static final Key<Boolean> ENABLED =
            RCCC.shorthandKey("enabled", Words.FLAG, "`true`", "Whether receivers grant credit.");
    private static final Key<Long> GRANT =
            RCCC.key("grant", Numbers.amount(Quantity.SIZE, 256, 1 << 24), "`16KiB`", "The credit of one turn.");
    private static final Key<Double> LINE_SHARE =
            RCCC.key("line_share", Numbers.ratio(0.01, 1), "0.99", "How much of the link's rate is granted.");
    private static final Key<Double> OVERSUBSCRIPTION = RCCC.key(
            "oversubscription",
            Numbers.ratio(1, 100).or("none", 0.0),
            "`none`",
            "The fabric's ratio. With it, grants slow down when the fabric marks or trims; for use without NSCC.");

    private static final Section ACKS = new Section("uet_acks");
    private static final Key<Long> EVERY =
            ACKS.shorthandKey("every", BYTES, "`16KiB`", "The bytes after which one is due; 0 for every packet.");
    private static final Key<Boolean> ON_MARK =
            ACKS.key("on_mark", Words.FLAG, "`true`", "One for each packet marked CE.");
    private static final Key<Boolean> ON_SYN = ACKS.key(
            "on_syn", Words.FLAG, "`true`", "One for each packet of a PDC's first round trip, not just for the first.");
    private static final Key<Boolean> EACH_MESSAGE = ACKS.key(
            "each_message",
            Words.FLAG,
            "`true`",
            "Each message's last packet asks for one. With `false`, outside the standard, in-order work asks only when nothing more waits.");

    private static final Section TIMERS = new Section("uet_timers");
    private static final Key<Long> TIMEOUT =
            TIMERS.key("timeout", WAIT, "8 base RTTs", "Until a packet is sent again. It doubles, up to 32-fold.");
    private static final Key<Integer> RETRIES = TIMERS.key(
            "retries", Numbers.integer(0, 1_000_000), "10", "The timeouts of one packet before its PDC fails.");
    private static final Key<Boolean> EARLY_LOSS = TIMERS.key(
            "early_loss", Words.FLAG, "`true`", "Later packets and probes may show a loss before the timeout.");
    private static final Key<Long> REORDER =
            TIMERS.key("reorder", WAIT, "2 base RTTs", "How much later such a packet must have left.");
    private static final Key<Long> PROBE =
            TIMERS.key("probe", WAIT, "3 base RTTs", "The silence before a probe or an ACK request.");
    private static final Key<Long> NACK_DELAY =
            TIMERS.key("nack_delay", WAIT, "1/4 base RTT", "The pause after a target has lacked a buffer or room.");
    private static final Key<Long> IDLE = TIMERS.key("idle", WAIT, "100 base RTTs", "Until an unused PDC is closed.");

    private static final Section DSCP = new Section("uet_dscp");
    private static final Key<Integer> DATA = DSCP.key("data", CODE_POINT, "0", "Requests and read data.");
    private static final Key<Integer> CONTROL =
            DSCP.key("control", CODE_POINT, "46", "ACKs, NACKs and control packets.");
    private static final Key<Integer> TRIMMED =
            DSCP.key("trimmed", CODE_POINT, "as in `qos`, or 8", "What a switch writes when it trims.");
    private static final Key<Integer> LAST_HOP =
            DSCP.key("trimmed_last_hop", CODE_POINT, "as in `qos`, or 16", "The same, before the destination.");

    static final Section KEYS = new Section("uet");
    private static final Key<Profile> PROFILE =
            KEYS.key("profile", Words.choice(Profile.class), "`hpc`", "The operations that it starts and accepts.");
    private static final Key<PathChoosers> SPRAYING =
            KEYS.key("spraying", CongestionSection.SPRAYING, "`oblivious`", "How packets are spread over paths.");
    private static final Key<Fields> CREDIT = KEYS.key(
            "rccc",
            RCCC.type(),
            "`false`",
            "The receiver's credit, on all NICs or none. With `congestion: none` it runs alone.");
    private static final Key<Fields> TSS = KEYS.key("tss", TssSection.KEYS.type(), "none", "Encryption.");
    private static final Key<Boolean> CRC =
            KEYS.key("crc", Words.FLAG, "`true`", "Whether clear packets end in a CRC. All NICs must agree.");
    private static final Key<Boolean> CSIG =
            KEYS.key("csig", Words.FLAG, "`false`", "Tags requests even if the congestion control does not ask.");
    private static final Key<Integer> CSIG_ACK_TYPE =
            KEYS.key("csig_ack_type", Numbers.integer(0, 15), "14", "The `ccx_type` of an ACK that reflects a tag.");
    private static final Key<Fields> ACK_POLICY = KEYS.key("acks", ACKS.type(), "", "When to acknowledge.");
    private static final Key<Fields> TIMING = KEYS.key("timers", TIMERS.type(), "", "Resending and closing.");
    private static final Key<Fields> DSCPS = KEYS.key("dscp", DSCP.type(), "", "The classes of traffic.");
    private static final Key<Integer> PDCS = KEYS.key(
            "pdcs",
            Numbers.integer(1, PdcConfig.MAX_PDCS),
            "4096",
            "How many PDCs it opens at once, and again how many it accepts.");
    private static final Key<Integer> PSN_RANGE = KEYS.key(
            "psn_range",
            Numbers.integer(PdcConfig.RANGE_UNIT, PdcConfig.MAX_RANGE),
            "1024",
            "The packets that a PDC may have outstanding, a multiple of 128. All NICs must agree.");
    private static final Key<Long> EAGER =
            KEYS.key("eager", BYTES, "`16KiB`", "How much of a rendezvous send is pushed.");
    private static final Key<Boolean> WAITS = KEYS.key(
            "wait_for_buffers",
            Words.FLAG,
            "`true`",
            "A send that finds no buffer is asked for again, and does not fail with NO_MATCH.");

    private UetSection() {}

    static UetConfig read(Fields fields, NicConfig nic) {
        UetConfig uet = nic.uet();
        if (fields.has(TSS) && nic.headersOnly()) {
            throw fields.place(TSS).error("TSS needs whole frames, and these NICs store only headers");
        }
        return new UetConfig(
                fields.get(PROFILE, uet.profile()),
                uet.congestion(),
                fields.has(CREDIT) ? credit(fields.get(CREDIT)) : uet.credit(),
                fields.get(SPRAYING, uet.spraying()),
                fields.get(CRC, uet.crc()),
                fields.has(TSS) ? TssSection.read(fields.get(TSS), nic) : uet.tss(),
                fields.get(CSIG, uet.csig()),
                fields.get(CSIG_ACK_TYPE, uet.csigAckType()),
                dscps(fields.inner(DSCPS), uet.dscps(), nic.qos().trim()),
                acks(fields.inner(ACK_POLICY), uet.acks()),
                timing(fields.inner(TIMING), uet.timing()),
                pdcs(fields, uet.pdcs()),
                fields.get(EAGER, (long) uet.eagerBytes()).intValue(),
                fields.get(WAITS, uet.waitsForBuffers()));
    }

    private static @Nullable RcccConfig credit(Fields fields) {
        RcccConfig usual = RcccConfig.DEFAULT;
        if (!fields.get(ENABLED, true)) {
            return null;
        }
        return new RcccConfig(
                fields.get(GRANT, (long) usual.grantBytes()).intValue(),
                fields.get(LINE_SHARE, usual.lineShare()),
                fields.get(OVERSUBSCRIPTION, usual.oversubscription()));
    }

    private static AckPolicy acks(Fields fields, AckPolicy base) {
        return new AckPolicy(
                fields.get(EVERY, (long) base.bytes()).intValue(),
                fields.get(ON_MARK, base.onMark()),
                fields.get(ON_SYN, base.onSyn()),
                fields.get(EACH_MESSAGE, base.eachMessage()));
    }

    private static Timing timing(Fields fields, Timing base) {
        return new Timing(
                fields.get(TIMEOUT, base.timeoutPs()),
                fields.get(RETRIES, base.retries()),
                fields.get(EARLY_LOSS, base.earlyLoss()),
                fields.get(REORDER, base.reorderPs()),
                fields.get(PROBE, base.probePs()),
                fields.get(NACK_DELAY, base.nackDelayPs()),
                fields.get(IDLE, base.idlePs()));
    }

    private static Dscps dscps(Fields fields, Dscps base, @Nullable TrimConfig trim) {
        int trimmed = fields.get(TRIMMED, trim == null ? base.trimmed() : trim.trimmedDscp());
        int lastHop = fields.get(LAST_HOP, trim == null ? base.trimmedLastHop() : trim.lastHopDscp());
        try {
            return new Dscps(fields.get(DATA, base.data()), fields.get(CONTROL, base.control()), trimmed, lastHop);
        } catch (IllegalArgumentException e) {
            throw fields.place().error(String.valueOf(e.getMessage()));
        }
    }

    private static PdcConfig pdcs(Fields fields, PdcConfig base) {
        int range = fields.get(PSN_RANGE, base.psnRange());
        if (range % PdcConfig.RANGE_UNIT != 0) {
            throw fields.place(PSN_RANGE).error(range + " is not a multiple of " + PdcConfig.RANGE_UNIT);
        }
        return base.withMost(fields.get(PDCS, base.most())).withPsnRange(range);
    }
}
