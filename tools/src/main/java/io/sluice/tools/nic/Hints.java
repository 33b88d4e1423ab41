package io.sluice.tools.nic;

import io.sluice.engine.DropReason;
import io.sluice.engine.counter.PortCounter;
import io.sluice.engine.counter.PortCounters;
import io.sluice.engine.nic.Nic;

/** Reads the likely cause of a failure from a NIC's port counters. */
final class Hints {
    private Hints() {}

    /** The end of an error message; empty if the counters show nothing amiss. */
    static String of(Nic nic) {
        PortCounters port = nic.portCounters();
        if (port.get(PortCounter.LINK_UP) == 0) {
            return " (the port's link is down)";
        }
        if (port.get(DropReason.NO_NEIGHBOUR) > 0) {
            return " (the peer or the gateway did not answer ARP or neighbour discovery, or there is no --gateway)";
        }
        if (port.get(DropReason.EGRESS_MTU) + port.get(DropReason.OVERSIZED) > 0) {
            return " (packets were too long for the port's mtu)";
        }
        return port.get(DropReason.BAD_CHECKSUM) > 0
                ? " (" + port.get(DropReason.BAD_CHECKSUM) + " packets arrived with a wrong checksum)"
                : "";
    }
}
