package io.sluice.tools.demo;

import io.sluice.engine.nic.verbs.Service;
import java.util.List;

/**
 * One way to meet the incast, as changes to the settings of the switch and of the NICs, in the form that {@code --set}
 * takes. RoCE's let the receiver's queue reach about 200 KB, and UET's has the advised one round trip's worth.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum Scheme {
    TAIL_DROP(
            "tail drop",
            "none",
            List.of("qos.priorities.3={lossless: false, ecn: none, limit: 200KB}"),
            List.of("congestion=none")),
    PFC("PFC", "pfc", List.of("qos.priorities.3={ecn: none, limit: 50KB}"), List.of("congestion=none")),
    CREDITS(
            "credits",
            "credits",
            List.of("port_defaults.headroom=50KB", "qos.priorities.3={ecn: none, limit: 50KB}"),
            List.of("congestion=none")),
    DCQCN(
            "PFC + DCQCN",
            "pfc",
            List.of("qos.priorities.3={ecn: {kmin: 5KB, kmax: 60KB, pmax: 20%}, limit: 50KB}"),
            List.of(
                    "congestion={algorithm: dcqcn, settings:"
                            + " {preset: paper, g: 1/16, N: 8ms, K: 9ms, T: 9ms, Rai: 200kbps, min_rate: 1Mbps}}",
                    "roce.cnp_interval=8ms")),
    UET_TRIMMING(
            "UET + NSCC",
            "none",
            List.of(
                    "profile=uet",
                    "port_defaults.last_hop=true",
                    "qos.priorities.0={ecn: {kmin: 12KB, kmax: 50KB, pmax: 100%}, limit: 62KB}"),
            // NSCC's first window follows the round trip, and loopback's is too short for any to congest the switch.
            List.of("transport=uet", "base_rtt=20ms", "receive_delay=10ms"));

    private final String title;
    private final String flowControl;
    private final List<String> switchSettings;
    private final List<String> nicSettings;

    Scheme(String title, String flowControl, List<String> switchSettings, List<String> nicSettings) {
        this.title = title;
        this.flowControl = flowControl;
        this.switchSettings = switchSettings;
        this.nicSettings = nicSettings;
    }

    public String title() {
        return title;
    }

    /** Of both ends of every link. */
    String flowControl() {
        return flowControl;
    }

    List<String> switchSettings() {
        return switchSettings;
    }

    List<String> nicSettings() {
        return nicSettings;
    }

    /** The priority of its data. */
    int priority() {
        return this == UET_TRIMMING ? 0 : 3;
    }

    Service service() {
        return this == UET_TRIMMING ? Service.RUD : Service.RC;
    }
}
