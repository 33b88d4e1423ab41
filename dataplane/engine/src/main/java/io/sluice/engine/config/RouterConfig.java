package io.sluice.engine.config;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * IPv4 and IPv6 routing. Each address of an interface also gives a route to its own subnet.
 *
 * @param hashQp whether ECMP hashes RoCE's destination QP, beside the addresses, protocol and ports
 */
@RecordBuilder
public record RouterConfig(List<Interface> interfaces, List<Route> routes, List<Neighbour> neighbours, boolean hashQp)
        implements RouterConfigBuilder.With {

    public static final int MAX_NEXT_HOPS = 256;

    public static final RouterConfig NONE = new RouterConfig(List.of(), List.of(), List.of(), false);

    public RouterConfig {
        interfaces = List.copyOf(interfaces);
        routes = List.copyOf(routes);
        neighbours = List.copyOf(neighbours);
    }

    /**
     * The router's foot in one subnet or more.
     *
     * @param port a port that then only routes, and is bridged to no other; null for an interface in a bridged VLAN
     * @param vlan the VLAN; on a routed port the tag of a sub-interface; 0 for untagged
     * @param addresses the router's own, each with its subnet's length
     */
    public record Interface(@Nullable String port, int vlan, List<IpPrefix> addresses) {
        public Interface {
            addresses = List.copyOf(addresses);
        }
    }

    /** A static route. Each next hop lies in an interface's subnet; with several, the balancing picks one. */
    public record Route(IpPrefix prefix, List<IpAddress> via, Balancing balancing) {
        /** With ECMP. */
        public Route(IpPrefix prefix, List<IpAddress> via) {
            this(prefix, via, Balancing.ECMP);
        }

        public Route {
            via = List.copyOf(via);
        }
    }

    /** A static ARP or neighbour entry, in an interface's subnet. */
    public record Neighbour(IpAddress address, long mac) {}
}
