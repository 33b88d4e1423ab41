package io.sluice.engine.routing;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.engine.table.BoundedTable;
import io.sluice.engine.table.Entry;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Longest-prefix match: one hash lookup for each prefix length in use, longest first. */
final class RouteTable {
    private final BoundedTable<Route> routes;
    private Length[] ipv4Lengths = {};
    private Length[] ipv6Lengths = {};

    /** One prefix, with either an interface or next hops. */
    static final class Route extends Entry {
        /** For a subnet that the router is in. */
        @Nullable
        RouterInterface connected;

        @Nullable
        NextHops nextHops;
    }

    /** The tag tells IPv4's /0 from IPv6's /96, whose masks are the same. */
    private record Length(long maskHigh, long maskLow, int tag) {}

    RouteTable(long seed) {
        routes = new BoundedTable<>(Integer.MAX_VALUE, seed, Route::new);
    }

    /** Adds a prefix. One that has an interface outranks the same prefix with next hops. */
    void add(IpPrefix prefix, @Nullable RouterInterface connected, @Nullable NextHops nextHops) {
        IpAddress network = prefix.network().address();
        int tag = 2 * prefix.length() + (network.isIpv4() ? 1 : 0);
        Route route = routes.get(network.high(), network.low(), tag);
        if (route == null) {
            route = Objects.requireNonNull(routes.add(network.high(), network.low(), tag));
        } else if (connected == null) {
            return;
        }
        route.connected = connected;
        route.nextHops = nextHops;
        Length length = new Length(prefix.maskHigh(), prefix.maskLow(), tag);
        if (network.isIpv4()) {
            ipv4Lengths = with(ipv4Lengths, length);
        } else {
            ipv6Lengths = with(ipv6Lengths, length);
        }
    }

    @Nullable
    Route find(boolean ipv4, long high, long low) {
        for (Length length : ipv4 ? ipv4Lengths : ipv6Lengths) {
            Route route = routes.get(high & length.maskHigh, low & length.maskLow, length.tag);
            if (route != null) {
                return route;
            }
        }
        return null;
    }

    private static Length[] with(Length[] lengths, Length length) {
        int place = 0;
        while (place < lengths.length && lengths[place].tag > length.tag) {
            place++;
        }
        if (place < lengths.length && lengths[place].tag == length.tag) {
            return lengths;
        }
        Length[] longer = Arrays.copyOf(lengths, lengths.length + 1);
        System.arraycopy(lengths, place, longer, place + 1, lengths.length - place);
        longer[place] = length;
        return longer;
    }
}
