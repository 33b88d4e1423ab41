package io.sluice.tools.replay;

import io.sluice.engine.config.Limits;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.PortPlan;
import io.sluice.engine.config.QosConfig;
import io.sluice.engine.config.SwitchConfig;
import io.sluice.engine.config.WatchdogConfig;
import io.sluice.live.config.LiveConfig;
import io.sluice.live.config.LivePort;
import io.sluice.live.config.PortSpec;
import io.sluice.live.config.Threading;
import io.sluice.live.config.Waiting;
import io.sluice.tools.config.SwitchFile;
import io.sluice.tools.text.Printable;
import io.sluice.tools.text.Quantity;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ports that a replay sends on, and what it obeys there.
 *
 * @param rules a port for each of {@code live}'s: with flow control to obey PFC, and with a shim to obey CNPs
 */
record Lab(LiveConfig live, SwitchConfig rules) {
    /** A sleep may end this late, so the last stretch before a frame is spent polling. */
    private static final long SPIN_NS = 2_000_000;

    /** A NIC that its peer has paused takes nothing for a long time, and a replay has no other port to serve. */
    private static final long PATIENCE_NS = 1_000_000_000;

    /** The frames that two throttles hold, in the slots that waste most. */
    private static final long POOL_BYTES = 10 * Outlet.HOLD_BYTES;

    private static final String RATE_KEY = "rate=";
    private static final long LEAST_RATE_BPS = 1_000;

    /**
     * Reads ports as {@code -i} takes them.
     *
     * @param switchFile gives the priorities, DCQCN's parameters, the reaction time and the slowdown
     * @throws IllegalArgumentException for wrong usage
     */
    static Lab of(List<String> specs, boolean obeysPfc, boolean obeysCnps, @Nullable Path switchFile) {
        List<LivePort> ports = specs.stream().map(Lab::port).toList();
        SwitchConfig rules = SwitchConfig.of(ports.stream()
                .map(port -> PortConfig.named(port.name())
                        .withRateBps(port.rateBps())
                        .withFlowControl(obeysPfc ? PortConfig.FlowControl.PFC : PortConfig.FlowControl.NONE)
                        .withShim(obeysCnps))
                .toList());
        LiveConfig live = LiveConfig.of(ports)
                .withThreading(Threading.SHARED)
                .withWaiting(new Waiting(SPIN_NS, PATIENCE_NS))
                .withPoolBytes(POOL_BYTES);
        if (!obeysPfc && !obeysCnps) {
            // What arrives is of no interest, so the least receive buffers will do.
            live = live.withReactionPs(0);
        }
        if (switchFile != null) {
            SwitchFile.Settings settings = SwitchFile.read(switchFile, List.of(), List.of(), "");
            live = live.withSlowdown(settings.live().slowdown());
            rules = rules.withQos(settings.config().qos())
                    .withReactionPs(settings.config().reactionPs())
                    .withDcqcn(PortPlan.dcqcn(settings.config()));
        }
        return new Lab(live, neverDropping(rules));
    }

    /** Any priority may be paused, for as long as the peer likes. */
    private static SwitchConfig neverDropping(SwitchConfig rules) {
        QosConfig qos = rules.qos();
        return rules.withQos(qos.withPriorities(qos.priorities().stream()
                        .map(priority -> priority.withLossless(true))
                        .toList()))
                .withWatchdog(WatchdogConfig.DEFAULT.withAction(WatchdogConfig.Action.OFF))
                .withLimits(
                        Limits.DEFAULT.withShimQueueBytes(2 * Outlet.HOLD_BYTES).withShimBytes(2 * Outlet.HOLD_BYTES));
    }

    private static LivePort port(String text) {
        PortSpec spec = PortSpec.parse(text);
        if (spec instanceof PortSpec.Datagrams datagrams && datagrams.peer() == null) {
            throw new IllegalArgumentException("port " + Printable.quote(text) + " has nowhere to send; add @PEER");
        }
        String[] parts = text.split(",", -1);
        long rateBps = 0;
        for (int i = 1; i < parts.length; i++) {
            String option = parts[i].strip();
            if (!option.startsWith(RATE_KEY)) {
                throw new IllegalArgumentException("port " + Printable.quote(text)
                        + ": the only option of a replay's port is rate, as in eth1,rate=100Mbps");
            }
            rateBps = Quantity.RATE.parse(option.substring(RATE_KEY.length()));
            if (rateBps < LEAST_RATE_BPS || rateBps == Long.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "port " + Printable.quote(text) + ": the rate is out of range; the least is 1kbps");
            }
        }
        return new LivePort(spec.defaultName(), spec, rateBps, PortConfig.DEFAULT_MTU);
    }
}
