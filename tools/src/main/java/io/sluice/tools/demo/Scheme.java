package io.sluice.tools.demo;

import java.util.List;

/** One way to meet the incast, as changes to a switch's settings. Each lets the receiver's queue reach about 200 KB. */
public enum Scheme {
    TAIL_DROP(
            "tail drop",
            "port_defaults.flow_control=none",
            "qos.priorities.3={lossless: false, ecn: none, limit: 200KB}"),
    PFC("PFC", "qos.priorities.3={ecn: none, limit: 50KB}"),
    CREDITS(
            "credits",
            "port_defaults.flow_control=credits",
            "port_defaults.headroom=50KB",
            "qos.priorities.3={ecn: none, limit: 50KB}"),
    DCQCN(
            "PFC + DCQCN",
            "qos.priorities.3={ecn: {kmin: 5KB, kmax: 60KB, pmax: 20%}, limit: 50KB}",
            "dcqcn={preset: paper, g: 1/16, N: 8ms, K: 9ms, T: 9ms, Rai: 200kbps, min_rate: 1Mbps}"),
    UET_TRIMMING(
            "UET trimming",
            "profile=uet",
            "port_defaults.flow_control=none",
            "port_defaults.last_hop=true",
            "qos.priorities.0.limit=200KB");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> settings;

    Scheme(String title, String... settings) {
        this.title = title;
        this.settings = List.of(settings);
    }

    public String title() {
        return title;
    }

    /** As {@code --set} takes them. */
    List<String> settings() {
        return settings;
    }

    /** The priority of its data. */
    int priority() {
        return this == UET_TRIMMING ? 0 : 3;
    }

    Source source(Flow flow) {
        return this == UET_TRIMMING ? new UetSource(flow) : new RoceSource(flow);
    }

    Sink sink(Flow flow) {
        return this == UET_TRIMMING ? new UetSink(flow) : new RoceSink(flow);
    }
}
