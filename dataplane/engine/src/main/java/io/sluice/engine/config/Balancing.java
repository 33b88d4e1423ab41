package io.sluice.engine.config;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.congestion.time.Picos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a route shares its frames among its next hops.
 *
 * @param only the frames that the method is for; ECMP takes the others
 * @param gapPs the silence after which a flow may change its path; 0 to choose for each frame
 * @param flowlets the slots of the table of flows, if there is a gap
 * @param pins come before the method; the first that matches and has its link up decides
 */
@RecordBuilder
public record Balancing(Method method, Traffic only, long gapPs, int flowlets, List<Pin> pins)
        implements BalancingBuilder.With {
    public static final long USUAL_GAP_PS = 10 * Picos.MILLISECOND;
    public static final Balancing ECMP = new Balancing(Method.ECMP, Traffic.ALL, 0, 4096, List.of());

    /** What picks the next hop. */
    public enum Method {
        /** A hash of the flow. */
        ECMP,
        /** Each in turn, in an order that is drawn again for every round. */
        SPRAY,
        /** As spraying, for each burst of a flow. */
        FLOWLET,
        /** The shortest queue that is not paused. */
        ADAPTIVE
    }

    /** A choice of frames by their transport. */
    public enum Traffic {
        ALL,
        RDMA,
        ROCE,
        UET
    }

    /**
     * Sends the frames that pass all of its conditions one way. A null condition passes every frame.
     *
     * @param qp RoCE's destination QP
     * @param sourcePort of UDP or TCP; UET's entropy
     * @param via a route that lacks this next hop ignores the pin
     */
    public record Pin(
            @Nullable IpPrefix source,
            @Nullable IpPrefix destination,
            @Nullable Integer qp,
            @Nullable Integer sourcePort,
            IpAddress via) {}

    public Balancing {
        pins = List.copyOf(pins);
    }

    /** A method with its usual settings. */
    public static Balancing of(Method method) {
        return ECMP.withMethod(method).withGapPs(method == Method.FLOWLET ? USUAL_GAP_PS : 0);
    }
}
