package io.sluice.engine.routing;

import io.sluice.congestion.time.Picos;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A route's gateways, and ECMP between them. A flow's hash picks a bucket, and each bucket has a home gateway. Only the
 * buckets of a gateway whose link is down move. They move home again only after lying idle, because frames that still
 * queue on the detour would otherwise be overtaken.
 */
final class NextHops {
    private static final int BUCKETS_PER_GATEWAY = 16;
    private static final long IDLE_PS = Picos.SECOND;

    private final Neighbour[] gateways;
    private final Router.Ports ports;

    /** For each bucket, how many gateways past its home it has been sent. */
    private final short[] detours;

    private final long[] detourUsedPs;

    NextHops(Neighbour[] gateways, Router.Ports ports) {
        this.gateways = gateways;
        this.ports = ports;
        detours = new short[gateways.length * BUCKETS_PER_GATEWAY];
        detourUsedPs = new long[detours.length];
    }

    boolean hasChoice() {
        return gateways.length > 1;
    }

    List<String> interfaceNames() {
        return Stream.of(gateways).map(gateway -> gateway.at().name()).toList();
    }

    /** Null if every link is down. */
    @Nullable
    Neighbour pick(long nowPs, int flowHash) {
        int bucket = (int) ((Integer.toUnsignedLong(flowHash) * detours.length) >>> Integer.SIZE);
        Neighbour home = gateways[bucket / BUCKETS_PER_GATEWAY];
        return detours[bucket] == 0 && ports.isUp(home.at()) ? home : pickDetour(nowPs, bucket);
    }

    private @Nullable Neighbour pickDetour(long nowPs, int bucket) {
        if (!Picos.isPending(detourUsedPs[bucket] + IDLE_PS, nowPs)) {
            detours[bucket] = 0;
        }
        detourUsedPs[bucket] = nowPs;
        // Each bucket starts its search elsewhere, so that a dead gateway's flows spread over the rest.
        for (int tries = 0; tries <= gateways.length; tries++) {
            int detour = tries == 0
                    ? detours[bucket]
                    : (bucket % Math.max(1, gateways.length - 1) + tries) % gateways.length;
            Neighbour gateway = gateways[(bucket / BUCKETS_PER_GATEWAY + detour) % gateways.length];
            if (ports.isUp(gateway.at())) {
                detours[bucket] = (short) detour;
                return gateway;
            }
        }
        return null;
    }
}
