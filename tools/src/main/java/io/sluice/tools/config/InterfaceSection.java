package io.sluice.tools.config;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import io.sluice.engine.config.PortConfig;
import io.sluice.engine.config.RouterConfig;
import io.sluice.tools.config.key.Fields;
import io.sluice.tools.config.key.Key;
import io.sluice.tools.config.key.Located;
import io.sluice.tools.config.key.Section;
import io.sluice.tools.config.key.Words;
import io.sluice.tools.config.tree.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code router.interfaces}, and the subnets that they put the router in. */
final class InterfaceSection {
    private static final int MOST_ADDRESSES = 4096;

    static final Section KEYS = new Section("interface");
    private static final Key<Located<String>> PORT = KEYS.key(
            "port",
            Values.PORT_NAME,
            "none",
            "A port, which then routes and does not bridge. Without it the interface is in a bridged VLAN.");
    private static final Key<Integer> VLAN =
            KEYS.key("vlan", Values.VLAN, "`none`", "The bridged VLAN or, with `port`, the tag of a sub-interface.");
    private static final Key<List<Located<IpPrefix>>> ADDRESSES = KEYS.key(
            "addresses address",
            Words.text("an address with its subnet's length", InterfaceSection::address)
                    .located()
                    .list(),
            Key.REQUIRED,
            "The router's own, such as `10.0.1.1/24`. Each gives a route to its subnet.");

    private final List<Fields> given;
    private final List<RouterConfig.Interface> interfaces = new ArrayList<>();
    private final List<Located<IpPrefix>> addresses = new ArrayList<>();
    private final Map<IpAddress, Place> own = new HashMap<>();
    private final Map<IpPrefix, Place> subnets = new HashMap<>();

    InterfaceSection(List<Fields> given, List<PortConfig> ports) {
        this.given = given;
        Map<String, Place> seen = new HashMap<>();
        for (Fields fields : given) {
            String port = fields.find(PORT)
                    .map(name -> Values.port(name, ports).name())
                    .orElse(null);
            int vlan = fields.get(VLAN, 0);
            String label = "the interface " + (port == null ? "" : "on " + port + " ") + "in " + domain(vlan);
            Values.requireNew(seen, label, fields.place(), label, "list all its addresses in one");
            interfaces.add(new RouterConfig.Interface(port, vlan, add(fields)));
        }
    }

    List<RouterConfig.Interface> interfaces() {
        return interfaces;
    }

    /** Where the interface with exactly this subnet was given, if there is one. */
    Optional<Place> subnet(IpPrefix prefix) {
        return Optional.ofNullable(subnets.get(prefix));
    }

    /** Checks that the router can reach this address directly. */
    IpAddress neighbour(Located<IpAddress> neighbour) {
        IpAddress address = neighbour.value();
        if (own.containsKey(address)) {
            throw neighbour.place().error(address + " is the router's own address; give the neighbour's");
        }
        if (addresses.stream().noneMatch(subnet -> subnet.value().contains(address))) {
            String near = addresses.stream()
                    .map(Located::value)
                    .filter(subnet -> subnet.address().isIpv4() == address.isIpv4())
                    .limit(4)
                    .map(subnet -> subnet.network().toString())
                    .collect(Collectors.joining(" or "));
            throw neighbour
                    .place()
                    .error(address + " is in no interface's subnet; "
                            + (near.isEmpty() ? "" : "use an address in " + near + ", or ")
                            + "add an interface for it");
        }
        return address;
    }

    /** Checks that each interface in a bridged VLAN has a port to speak through. */
    void checkCarried(List<PortConfig> bridged) {
        for (Fields fields : given) {
            int vlan = fields.get(VLAN, 0);
            if (!fields.has(PORT) && bridged.stream().noneMatch(port -> carries(port, vlan))) {
                throw fields.place(VLAN)
                        .error("no bridged port is in " + domain(vlan)
                                + "; give the interface a 'port', or a 'vlan' that some port carries");
            }
        }
    }

    private static boolean carries(PortConfig port, int vlan) {
        Set<Integer> tagged = port.taggedVlans();
        return port.nativeVlan() == vlan || (vlan != 0 && (tagged == null || tagged.contains(vlan)));
    }

    private static String domain(int vlan) {
        return vlan == 0 ? "the untagged domain" : "VLAN " + vlan;
    }

    private List<IpPrefix> add(Fields fields) {
        List<Located<IpPrefix>> added = fields.get(ADDRESSES);
        if (added.isEmpty() || addresses.size() + added.size() > MOST_ADDRESSES) {
            throw fields.place(ADDRESSES).error("an interface needs one, and a router can have " + MOST_ADDRESSES);
        }
        for (Located<IpPrefix> address : added) {
            IpPrefix prefix = address.value();
            for (Located<IpPrefix> other : addresses) {
                if (other.value().contains(prefix.address())
                        || prefix.contains(other.value().address())) {
                    throw address.place()
                            .error(prefix + " overlaps " + other.value() + " at " + other.place()
                                    + "; give each interface a subnet of its own");
                }
            }
            Values.requireNew(
                    own, prefix.address(), address.place(), prefix.address().toString(), "keep one");
            subnets.putIfAbsent(prefix.network(), address.place());
        }
        addresses.addAll(added);
        return added.stream().map(Located::value).toList();
    }

    private static IpPrefix address(String text) {
        IpPrefix prefix = IpPrefix.parse(text);
        IpAddress address = prefix.address();
        if (!text.contains("/") || prefix.length() == 0) {
            throw new IllegalArgumentException(
                    "give the length of its subnet, as in " + address + (address.isIpv4() ? "/24" : "/64"));
        }
        // RFC 3021 and RFC 6164 give both addresses of the smallest subnets to hosts.
        boolean pointToPoint = prefix.length() >= (address.isIpv4() ? 31 : 127);
        boolean broadcast = address.isIpv4() && (address.low() | prefix.maskLow()) == -1;
        if (address.isMulticast() || (!pointToPoint && (broadcast || prefix.equals(prefix.network())))) {
            throw new IllegalArgumentException(text + " is not a host's address; give the router's own, such as "
                    + (address.isIpv4() ? "10.0.1.1/24" : "fd00:1::1/64"));
        }
        return prefix;
    }
}
