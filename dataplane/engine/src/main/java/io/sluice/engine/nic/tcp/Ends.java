package io.sluice.engine.nic.tcp;

import io.sluice.codec.ip.IpAddress;

/** The two ends of a connection, as the NIC sees them. */
record Ends(IpAddress local, int localPort, IpAddress remote, int remotePort) {}
