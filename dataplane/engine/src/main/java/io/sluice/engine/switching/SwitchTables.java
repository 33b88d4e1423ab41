package io.sluice.engine.switching;

import io.sluice.codec.ip.IpAddress;
import io.sluice.codec.ip.IpPrefix;
import java.util.List;

/**
 * A copy of a switch's tables, for people to read.
 *
 * @param qps the QPs that shims send for
 */
public record SwitchTables(
        List<Address> addresses, List<Neighbour> neighbours, List<Route> routes, List<Qp> qps, List<Fault> faults) {
    /** A learned MAC address. */
    public record Address(int vlan, long mac, String port, long agePs) {}

    /** An ARP or neighbour entry. Its state is static, reachable, stale, incomplete, failed or unasked. */
    public record Neighbour(IpAddress address, long mac, String interfaceName, String state) {}

    /** A route; {@code via} is empty for an interface's own subnet. */
    public record Route(IpPrefix prefix, List<IpAddress> via, List<String> interfaceNames) {}

    /** A QP behind a shim. {@code sourceQp} is -1 until the two ends are paired. */
    public record Qp(
            String port,
            IpAddress source,
            IpAddress destination,
            int sourceQp,
            int destinationQp,
            long rateBps,
            long queuedBytes,
            long cnps) {}

    /**
     * A fault rule's counts.
     *
     * @param overflows frames that it let pass because it could hold no more, or follow no more flows
     */
    public record Fault(int number, String rule, long matches, long hits, long overflows) {}
}
